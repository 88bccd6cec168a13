"""The public operations: load, generate, plan, compare and explain."""
