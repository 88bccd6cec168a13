"""First steps: a configuration, and fixtures."""
