"""Copying parameters, and finding one's way in them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from appsetctl.golang.fmt import format_value
from appsetctl.golang.values import Struct
from appsetctl.model.errors import CannotPredict
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath, Problem
from appsetctl.world.fixtures.credentials import without_login

MAX_VALUES = 10_000_000  # In all the copies made for one set.
MAX_DEPTH = 120  # A template can put a map inside itself.


class Copier:
    """Deep copies that keep the Go types."""

    def __init__(self) -> None:
        self._values = 0

    def copy(self, parameters: Json) -> Json:
        copied: Json = self._copy(parameters, 0)
        return copied

    def _copy(self, value: Any, depth: int) -> Any:
        if not isinstance(value, dict | list):
            return value
        self._values += len(value)
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise CannotPredict(
                f"the parameters hold more than {MAX_VALUES:,} values, or are nested deeper than "
                f"{MAX_DEPTH}, which is the limit of `explain`",
                fix="Narrow the generators.",
                code="limit",
            )
        if isinstance(value, list):
            return type(value)([self._copy(item, depth + 1) for item in value])
        return type(value)({k: v if type(v) is str else self._copy(v, depth + 1) for k, v in value.items()})


def plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, dict):
        return {key: item if type(item) is str else plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, Struct):
        return plain(value.as_json())
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 1e21 else value
    return value if value is None or isinstance(value, str | int) else format_value(value)


def without_logins(value: Any) -> Any:
    """An explanation, or any part of one. A set or a file in git may hold a token in an address."""
    if isinstance(value, str):
        return without_login(value, "***@") if "@" in value else value
    if isinstance(value, dict):
        return {without_logins(key): without_logins(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_logins, value))
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(map(without_logins, value))
    if isinstance(value, Problem):
        return replace(value, message=without_logins(value.message), fix=without_logins(value.fix))
    return value


def leaves(value: Any, path: KeyPath = (), *, into_lists: bool = True) -> Iterator[tuple[KeyPath, Any]]:
    """An empty map or list is a leaf, unless it is the root."""
    if isinstance(value, dict) and (value or not path):
        for key, item in value.items():
            yield from leaves(item, (*path, key), into_lists=into_lists)
    elif isinstance(value, list) and value and into_lists:
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def starts_with(path: KeyPath, start: KeyPath) -> bool:
    return path[: len(start)] == start
