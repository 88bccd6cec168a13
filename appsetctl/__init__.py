"""terraform plan for Argo CD ApplicationSets."""
