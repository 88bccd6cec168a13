"""A slice of a list shares its items with it, which shows when either is sorted (templates/shared-slices)."""

from typing import NamedTuple

from appsetctl.golang.limits import Budget
from appsetctl.golang.values import StringList


class _Window(NamedTuple):
    items: StringList
    offset: int
    family: "list[_Window]"  # All that look onto the same items.


class SharedLists:
    """Only lists of strings are followed: no function changes another list."""

    def __init__(self) -> None:
        self._windows: dict[int, _Window] = {}

    def link(self, whole: StringList, part: StringList, start: int, budget: Budget) -> None:
        budget.spend(len(part) + len(part.spare))
        window = self._windows.get(id(whole)) or self._add(_Window(whole, 0, []))
        self._add(_Window(part, window.offset + start, window.family))

    def spread(self, changed: list[str], budget: Budget) -> None:
        """Lets the lists that share items with `changed` see its new order."""
        source = self._windows.get(id(changed))
        if not source:
            return
        by_position = dict(enumerate(changed, source.offset))
        for items, offset, _ in source.family:
            budget.spend(1 + len(items) + len(items.spare))
            seen = [by_position.get(at, item) for at, item in enumerate([*items, *items.spare], offset)]
            items[:], items.spare = seen[: len(items)], seen[len(items) :]

    def _add(self, window: _Window) -> _Window:
        window.family.append(window)
        self._windows[id(window.items)] = window
        return window
