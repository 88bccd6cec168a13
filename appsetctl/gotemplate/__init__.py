"""Go's text/template language and the sprig functions. Knows nothing of Argo CD."""
