"""The fields in which two manifests differ."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from appsetctl.model.problem import KeyPath


class Absent(Enum):
    ABSENT = "absent"


ABSENT = Absent.ABSENT


class Difference(NamedTuple):
    path: KeyPath
    before: Any  # Or ABSENT.
    after: Any


def same(left: Any, right: Any) -> bool:
    """Equality as JSON sees it: Python alone takes `1` for `true`."""
    if left is right:
        return True
    if left != right:
        return False
    if isinstance(left, dict):
        return all(same(value, right[key]) for key, value in left.items() if type(value) is not str)
    if isinstance(left, list):
        return all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool)


def differences(before: Any, after: Any, path: KeyPath = ()) -> Iterator[Difference]:
    """Maps are compared key by key, and lists of one length item by item."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from differences(before.get(key, ABSENT), after.get(key, ABSENT), (*path, key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, (*path, index))
    elif not same(before, after):
        yield Difference(path, before, after)


def dotted(path: KeyPath) -> str:
    """`spec.sources[0].path`"""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


def value_at(value: Any, path: KeyPath) -> Any:
    """ABSENT if there is nothing."""
    for key in path:
        in_list = isinstance(value, list) and isinstance(key, int) and key < len(value)
        if not (in_list or (isinstance(value, dict) and key in value)):
            return ABSENT
        value = value[key]
    return value
