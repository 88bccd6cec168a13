"""Desired and current Applications make changes, and what they cost."""
