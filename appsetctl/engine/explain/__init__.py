"""Why an Application exists, and why another does not."""
