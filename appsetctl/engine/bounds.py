"""One run under one allowance. A limit that is met anywhere in it ends as a refusal, never as a fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from appsetctl.golang.allowance import whole_run
from appsetctl.golang.errors import BeyondReach
from appsetctl.model.errors import CannotPredict


@contextmanager
def bounded_run() -> Iterator[None]:
    try:
        with whole_run():
            yield
    except BeyondReach as error:
        fix = "Simplify the input, or work on fewer ApplicationSets at a time."
        raise CannotPredict(str(error), fix=fix, code="limit") from None
