"""Sets of one name are taken to feed different Argo CD instances, unless they are applied together."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from appsetctl.engine.commits.pairing import Pair, carrier
from appsetctl.engine.commits.sides import Sides
from appsetctl.model.differences import same
from appsetctl.model.problem import Problem

_FIX = "Rename one, unless they are meant for different Argo CD instances."


def clashes(
    sides: Sides, sets: Sequence[Pair], shared_parent: Callable[[Pair, Pair], str | None]
) -> Iterator[tuple[Pair, Problem]]:
    """For each set that the change puts at odds with a namesake: an error if that is sure, else a warning."""
    by_name: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in sets:
        if pair.after is not None:
            application_set = sides.admission(pair.after).application_set
            by_name[application_set.namespace, application_set.name].append(pair)
    for namesakes in by_name.values():
        if any(map(_is_touched, namesakes)):
            for pair, other in permutations(namesakes, 2):
                if problem := _clash(sides, pair, other, shared_parent):
                    yield pair, problem


def _clash(
    sides: Sides, pair: Pair, other: Pair, shared_parent: Callable[[Pair, Pair], str | None]
) -> Problem | None:
    ours, theirs = (sides.admission(each.latest).application_set for each in (pair, other))
    if not (_is_touched(pair) or _is_touched(other)) or same(ours.spec, theirs.spec):
        return None
    places = carrier(pair.latest), carrier(other.latest)
    twice = f"{ours.name} is also defined at {theirs.location}"
    harm = "one overwrites the other, and deletes the Applications that only the other generates"
    parent = shared_parent(pair, other)
    if parent or places[0] == places[1]:
        message = f"{twice}, and {f'{parent} applies' if parent else 'one file holds'} both: {harm}"
        return Problem("error", "duplicate-set", message, ours.location, "Rename one.", ours.name)
    if pair.before is None and other.before and posixpath.dirname(places[0]) == posixpath.dirname(places[1]):
        message = f"{twice}: if both reach one Argo CD, {harm}"
        return Problem("warning", "duplicate-set", message, ours.location, _FIX, ours.name)
    return None


def _is_touched(pair: Pair) -> bool:
    before, after = pair.before, pair.latest
    return (
        before is None
        or carrier(before) != carrier(after)
        or not same(before.document.data, after.document.data)
    )
