"""A template and parameters make an Application."""
