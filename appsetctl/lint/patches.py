"""Where a patch meets what the template has set."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath


class Overlap(NamedTuple):
    path: KeyPath
    before: Any
    patched: Any


def overlaps(before: Json, patch: Json, path: KeyPath = ()) -> Iterator[Overlap]:
    """Each value that the patch overwrites. What stands under `$patch` is overwritten on purpose."""
    for key, value in patch.items() if "$patch" not in patch else ():
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            yield from overlaps(before[key], value, (*path, key))
        elif before.get(key):
            yield Overlap((*path, key), before[key], value)
