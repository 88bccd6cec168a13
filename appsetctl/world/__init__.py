"""What generators read: git trees, fixtures and the controller's settings."""
