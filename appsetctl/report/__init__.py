"""Views of results. They decide nothing."""
