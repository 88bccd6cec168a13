"""How Go and its libraries do things that show in Argo CD's answers."""
