"""Which files hold the ApplicationSets, on each side of a change."""
