"""Laying one parameter set over another, as matrix and merge do with goTemplate."""

from collections.abc import Callable
from typing import Any

from appsetctl.golang.values import NilRawJsonMap
from appsetctl.model.errors import ArgoCDError
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

Watcher = Callable[[Json, tuple[str, ...], Any], None]  # The map, the keys down to the value, the value.


def overlay(lower: Json, upper: Json, path: KeyPath, on_write: Watcher | None = None) -> Json:
    """`upper` wins. `on_write` hears of each write into a nested map, before it happens.

    Nested maps are merged in place, and stay shared: merge/override-leaks-through-a-shared-map.
    """
    merged = lower | upper
    for key in lower.keys() & upper.keys():
        merged[key] = _winner((key,), lower[key], upper[key], path, on_write)
    return merged


def _winner(keys: tuple[str, ...], lower: Any, upper: Any, path: KeyPath, on_write: Watcher | None) -> Any:
    if not (isinstance(lower, dict) and isinstance(upper, dict)):
        return upper
    if NilRawJsonMap in (type(lower), type(upper)):  # plugin/absent-input-wins-in-a-matrix
        return upper
    if upper and type(lower) is not dict and type(lower) is not type(upper):
        name = ".".join(keys)
        raise ArgoCDError(
            f"Argo CD crashes when it merges `{name}`: one generator gives a map of strings (as `values`, "
            "labels and annotations are), and the one that wins gives a free-form map",
            fix=f"Rename `{name}` in the element or file.",
            key_path=path,
        )
    for key, value in list(upper.items()):
        winner = _winner((*keys, key), lower.get(key), value, path, on_write)
        if on_write and not (isinstance(winner, dict) and winner is lower.get(key)):
            on_write(lower, (*keys, key), winner)
        lower[key] = winner
    return lower or upper
