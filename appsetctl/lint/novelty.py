"""Which findings a change brings in."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from appsetctl.lint.checking import Hit
from appsetctl.model.problem import Problem

# What a message may say differently of the same mistake: positions, lines, and an element's other values.
_INCIDENTAL = r"\[\d+\]|(?<=\.yaml):\d+|(?<=\.yml):\d+|(?<=\.json):\d+|element \{[^}]*\}"


def brought_in(before: Sequence[Hit], after: Sequence[Hit]) -> list[Hit]:
    """Of one set. Each earlier finding accounts for one later one."""

    def exact(problem: Problem) -> Hashable:
        return problem.severity, problem.code, problem.message

    def loose(problem: Problem) -> Hashable:
        return problem.severity, problem.code, re.sub(_INCIDENTAL, "", problem.message)

    for identity in (exact, loose):
        before, after = _without(before, after, identity), _without(after, before, identity)
    return list(after)


def _without(
    hits: Sequence[Hit], others: Sequence[Hit], identity: Callable[[Problem], Hashable]
) -> list[Hit]:
    unspent = Counter(identity(hit.problem) for hit in others)
    left = []
    for hit in hits:
        key = identity(hit.problem)
        unspent[key] -= 1
        if unspent[key] < 0:
            left.append(hit)
    return left
