"""The two ways in which imitating Go can end without a value."""


class GoError(Exception):
    """Go returns an error, or panics, for this input."""


class BeyondReach(Exception):
    """Go's answer is not computed: the input passes a stated limit, or needs what is not modelled."""
