"""Frozen values that the other packages pass to one another."""
