"""`diff --base`: the same engine on two sides of a change."""
