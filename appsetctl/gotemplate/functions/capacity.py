"""A Go slice may have room beyond its length, which `slice` can reach (templates/slice-capacity)."""

from typing import Any, TypeVar

from appsetctl.golang.values import IntList, SizedList, StringList

MAX_KNOWN_LENGTH = 32  # Beyond it, the room depends on the size classes of Go's allocator.

_List = TypeVar("_List", bound=SizedList | StringList | IntList)


def with_capacity(items: _List, capacity: int) -> _List:
    items.spare = _zeros(items, capacity)
    return items


def grown(items: _List, initial_capacity: int = 1) -> _List:
    """Mark a list that Go builds item by item, doubling its capacity as needed."""
    return with_capacity(items, _doubled(initial_capacity, len(items)))


def spare_items(items: list[Any]) -> list[Any]:
    if type(items) is list:  # Decoded from JSON, or filtered: both grow item by item.
        return _zeros(items, _doubled(1, len(items)))
    return list(getattr(items, "spare", ()))


def _doubled(capacity: int, length: int) -> int:
    return capacity << (max(length - 1, 0) // capacity).bit_length()


def _zeros(items: list[Any], capacity: int) -> list[Any]:
    zero = "" if isinstance(items, StringList) else 0 if isinstance(items, IntList) else None
    return [zero] * (capacity - len(items))
