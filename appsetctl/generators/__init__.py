"""A generator's spec and a world make parameter sets."""
