"""The functions that a template can call, one module for each family."""
