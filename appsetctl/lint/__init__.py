"""The traps that Argo CD does not report."""
