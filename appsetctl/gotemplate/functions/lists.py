"""Lists. Each `must…` function differs from its twin only in how Go reports the same error."""

from typing import Any

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.limits import check_list_length
from appsetctl.golang.values import ListList, NilList, SizedList, StringList, deep_equal, type_of
from appsetctl.gotemplate.functions.capacity import MAX_KNOWN_LENGTH, spare_items, with_capacity
from appsetctl.gotemplate.functions.integers import to_int
from appsetctl.gotemplate.functions.registry import ORDINARY, PASSING, SHALLOW, function
from appsetctl.gotemplate.run import Run


def _items(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise GoError(f"expected a list, but got {type_of(value)}")
    return value


@function("list tuple", SHALLOW)
def make_list(*items: Any) -> list[Any]:
    return SizedList(items)


@function("append push mustAppend mustPush", SHALLOW)
def append(items: Any, item: Any) -> list[Any]:
    return with_capacity(SizedList([*_items(items), item]), 2 * len(items))


@function("prepend mustPrepend", SHALLOW)
def prepend(items: Any, item: Any) -> list[Any]:
    return SizedList([item, *_items(items)])


@function("first mustFirst", PASSING)
def first(items: Any) -> Any:
    return items[0] if _items(items) else None


@function("last mustLast", PASSING)
def last(items: Any) -> Any:
    return items[-1] if _items(items) else None


@function("rest mustRest", SHALLOW)
def rest(items: Any) -> list[Any]:
    return SizedList(items[1:]) if _items(items) else NilList()


@function("initial mustInitial", SHALLOW)
def initial(items: Any) -> list[Any]:
    return SizedList(items[:-1]) if _items(items) else NilList()


@function("reverse mustReverse", SHALLOW)
def reverse(items: Any) -> list[Any]:
    return SizedList(reversed(_items(items)))


@function("compact mustCompact", SHALLOW)
def compact(run: Run, items: Any) -> list[Any]:
    run.spend(len(_items(items)) / 10)
    return [item for item in items if item]


@function("concat", SHALLOW)
def concat(*lists: Any) -> list[Any]:
    check_list_length(sum(len(_items(items)) for items in lists))
    return [item for items in lists for item in items] or NilList()


@function("has mustHas", SHALLOW)
def has(run: Run, wanted: Any, items: Any) -> bool:
    if items is None or not _items(items):
        return False
    if type(wanted) is str:
        run.spend(len(items) * (0.05 + len(wanted) / 10_000))
        return wanted in items
    times = len(items)
    run.spend(times * 2)
    run.spend_on_walk(wanted, ORDINARY.item * times, ORDINARY.character * times)
    return any(deep_equal(wanted, item) for item in items)


@function("uniq mustUniq")
def unique(run: Run, items: Any) -> list[Any]:
    if all(type(item) is str for item in _items(items)):
        return list(dict.fromkeys(items))
    kept: list[Any] = []
    for item in items:
        if not has(run, item, kept):
            kept.append(item)
    return kept


@function("without mustWithout")
def without(run: Run, items: Any, *unwanted: Any) -> list[Any]:
    omitted = list(unwanted)
    return [item for item in _items(items) if not has(run, item, omitted)]


@function("slice mustSlice", SHALLOW)
def slice_list(run: Run, items: Any, *bounds: Any) -> Any:
    """It hides Go's own `slice`, so it takes no string. It can reach into a list's spare capacity."""
    if not _items(items):
        return None
    run.spend(len(items) / 10)
    start = to_int(bounds[0]) if bounds else 0
    end = to_int(bounds[1]) if len(bounds) > 1 else len(items)
    backing = [*items, *spare_items(items)]
    if MAX_KNOWN_LENGTH < len(items) < end <= 3 * len(items):
        raise BeyondReach("it slices past the end of a long list, where Go may or may not have room to spare")
    if not 0 <= start <= end <= len(backing):
        raise GoError(f"[{start}:{end}] is out of range for {len(items)} items")
    part = (SizedList if type(items) is list else type(items))(backing[start:end])
    part.spare = backing[end:]
    if isinstance(part, StringList):
        run.shared_lists.link(items, part, start, run)
    return part


@function("chunk mustChunk", SHALLOW)
def chunk(run: Run, size: int, items: Any) -> ListList:
    run.spend(len(_items(items)))
    # A negative size passes for a list that is short enough (templates/slice-capacity).
    if size < -1 and len(items) == 1:
        size = 1
    if size == 0 or (size < 0 and (len(items) - 1) // size != -1):
        raise GoError("the size must be positive")
    return ListList(SizedList(items[start : start + size]) for start in range(0, len(items), size))
