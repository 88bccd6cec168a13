"""The changed fields of an update, in the words that every report shows."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from appsetctl.model.differences import ABSENT, Difference, differences, dotted
from appsetctl.model.plan import Change

Sign = Literal["+", "-", "~", " "]
DiffLine = tuple[Sign, str]

_CONTEXT = 2
_MOST_LINES_TO_MATCH = 500  # difflib is cubic at worst. A longer stretch is shown as removed, then added.
_GAP: DiffLine = (" ", "…")

_literal = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode


class Edit(NamedTuple):
    """Either one value (`before`, `after`, None where absent), or the `lines` of a text or a list."""

    sign: Sign
    path: str
    before: str | None = None
    after: str | None = None
    lines: tuple[DiffLine, ...] = ()

    @property
    def heading(self) -> str:
        values = " → ".join(value for value in (self.before, self.after) if value is not None)
        return f"{self.sign} {self.path}: {values}".rstrip(" ")


def edits_of(change: Change) -> tuple[Edit, ...]:
    if change.before is None or change.after is None:
        return ()
    return tuple(
        _edit(leaf)
        for difference in differences(change.before, change.after)
        # An adoption is told in words.
        if not (change.adopted and difference.path[:2] == ("metadata", "ownerReferences"))
        for leaf in _leaves(difference)
    )


def _leaves(difference: Difference) -> Iterator[Difference]:
    """A map that comes or goes as a whole is shown field by field."""
    path, before, after = difference
    if before is ABSENT and isinstance(after, dict) and after:
        before = {}
    elif after is ABSENT and isinstance(before, dict) and before:
        after = {}
    else:
        yield difference
        return
    for inner in differences(before, after, path):
        yield from _leaves(inner)


def _edit(difference: Difference) -> Edit:
    path, before, after = difference
    sign: Sign = "+" if before is ABSENT else "-" if after is ABSENT else "~"
    present = [value for value in (before, after) if value is not ABSENT]
    is_text = all(isinstance(value, str) for value in present) and any("\n" in value for value in present)
    if is_text or (all(isinstance(value, list) for value in present) and any(present)):
        return Edit(sign, dotted(path), lines=_line_diff(*_as_lines(before, after)))
    old, new = (None if value is ABSENT else _literal(value) for value in (before, after))
    return Edit(sign, dotted(path), old, new)


def _as_lines(*values: Any) -> list[tuple[str, ...]]:
    # A final newline is left out, unless it is the very thing that changes.
    trim = all(value.endswith("\n") for value in values if isinstance(value, str))

    def lines(value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            return tuple((value[:-1] if trim else value).split("\n"))
        return () if value is ABSENT else tuple(map(_literal, value))

    return [lines(value) for value in values]


@lru_cache(maxsize=256)  # A fleet repeats one change many times.
def _line_diff(before: tuple[str, ...], after: tuple[str, ...]) -> tuple[DiffLine, ...]:
    start = _common_length(before, after)
    end = _common_length(before[start:][::-1], after[start:][::-1])
    lines = [
        *_signed(" ", before[:start]),
        *_matched(before[start : len(before) - end], after[start : len(after) - end]),
        *_signed(" ", before[len(before) - end :]),
    ]
    kept: list[DiffLine] = []
    for index, line in enumerate(lines):
        if any(sign != " " for sign, _ in lines[max(index - _CONTEXT, 0) : index + _CONTEXT + 1]):
            kept.append(line)
        elif not kept or kept[-1] is not _GAP:
            kept.append(_GAP)
    return tuple(kept)


def _common_length(left: Sequence[str], right: Sequence[str]) -> int:
    unequal = (index for index, (one, other) in enumerate(zip(left, right, strict=False)) if one != other)
    return next(unequal, min(len(left), len(right)))


def _matched(before: Sequence[str], after: Sequence[str]) -> list[DiffLine]:
    if max(len(before), len(after)) > _MOST_LINES_TO_MATCH:
        return _signed("-", before) + _signed("+", after)
    from difflib import SequenceMatcher

    lines: list[DiffLine] = []
    for verb, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        old, new = before[old_start:old_end], after[new_start:new_end]
        lines += _signed(" ", old) if verb == "equal" else _signed("-", old) + _signed("+", new)
    return lines


def _signed(sign: Sign, texts: Sequence[str]) -> list[DiffLine]:
    return [(sign, text) for text in texts]
