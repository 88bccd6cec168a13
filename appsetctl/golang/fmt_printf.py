"""Go's `Sprintf`: reads a format's directives. A fault in it shows in the output, never as an error."""

import re
from collections.abc import Sequence
from typing import Any

from appsetctl.golang.fmt import format_value
from appsetctl.golang.fmt_scalars import Flags
from appsetctl.golang.fmt_verbs import format_with_verb
from appsetctl.golang.limits import check_text_length
from appsetctl.golang.utf8 import to_valid
from appsetctl.golang.values import is_integer, type_of

_MAX_WIDTH = 1_000_000
_FLAGS = re.compile("[-+# 0]*")
_NUMBER = re.compile("[0-9]*")


def sprintf(layout: str, values: Sequence[Any]) -> str:
    return _Printer(layout, values).print_all()


class _Printer:
    def __init__(self, layout: str, values: Sequence[Any]) -> None:
        self.layout = layout
        self.values = values
        self.position = 0
        self.next_value = 0
        self.reordered = False
        self.bad_index = False
        self.parts: list[str] = []

    def print_all(self) -> str:
        length = 0
        while (percent := self.layout.find("%", self.position)) >= 0:
            self.parts.append(self.layout[self.position : percent])
            self.position = percent + 1
            self.parts.append(self._directive())
            length += len(self.parts[-1])
            check_text_length(length)
        self.parts.append(self.layout[self.position :])
        if not self.reordered and (extra := self.values[self.next_value :]):
            described = (
                "<nil>" if value is None else f"{type_of(value)}={format_value(value)}" for value in extra
            )
            self.parts.append(f"%!(EXTRA {', '.join(described)})")
        return "".join(self.parts)

    def _directive(self) -> str:
        flags = self._flags()
        verb = to_valid(self.layout[self.position : self.position + 1])
        self.position += 1
        if not verb:
            return "%!(NOVERB)"
        if verb == "%":
            return "%"
        if self.bad_index:
            return f"%!{verb}(BADINDEX)"
        if self.next_value >= len(self.values):
            return f"%!{verb}(MISSING)"
        self.next_value += 1
        if verb in "vw":
            flags = flags._replace(sharp=False, plus=False, go_syntax=flags.sharp, field_names=flags.plus)
        return format_with_verb(self.values[self.next_value - 1], verb, flags)

    def _flags(self) -> Flags:
        """marks [index] [width] ["." [index] [precision]] [index]"""
        marks, precision, self.bad_index = self._take(_FLAGS), None, False
        indexed = self._index()
        if self._skip("*"):
            width, indexed = self._number_from_values(), False
            if width is None:
                self.parts.append("%!(BADWIDTH)")
            elif width < 0:
                width, marks = -width, marks.replace("0", "") + "-"
        else:
            width = self._number()
            self.bad_index |= indexed and width is not None
        if self.position + 1 < len(self.layout) and self._skip("."):
            self.bad_index |= indexed
            indexed = self._index()
            if self._skip("*"):
                precision, indexed = self._number_from_values(), False
                if precision is None or precision < 0:
                    precision = None
                    self.parts.append("%!(BADPREC)")
            else:
                precision = self._number() or 0
        if not indexed:
            self._index()
        return Flags(
            width or 0, precision, "-" in marks, "+" in marks, "#" in marks, " " in marks, "0" in marks
        )

    def _index(self) -> bool:
        """Follow an index such as `[2]`. Returns whether a well-formed one stood here."""
        if not self._skip("["):
            return False
        self.reordered = True
        end = self.layout.find("]", self.position) if len(self.layout) - self.position > 1 else -1
        digits = self.layout[self.position : max(end, 0)]
        self.position = max(self.position, end + 1)
        number = _width(digits) if _NUMBER.fullmatch(digits) else None
        if number is not None and 1 <= number <= len(self.values):
            self.next_value = number - 1
        else:
            self.bad_index = True
        return number is not None

    def _number(self) -> int | None:
        digits = self._take(_NUMBER)
        number = _width(digits)
        if digits and number is None:  # Go gives up on the rest of the format.
            self.position = len(self.layout)
        return number

    def _number_from_values(self) -> int | None:
        if self.next_value >= len(self.values):
            return None
        value = self.values[self.next_value]
        self.next_value += 1
        return int(value) if is_integer(value) and abs(value) <= _MAX_WIDTH else None

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.layout, self.position)
        assert match
        self.position = match.end()
        return match[0]

    def _skip(self, char: str) -> bool:
        found = self.layout.startswith(char, self.position)
        self.position += found
        return found


def _width(digits: str) -> int | None:
    """Go checks the size before it adds the last digit."""
    number = int(digits.lstrip("0")[:10] or "0")
    return number if digits and number // 10 <= _MAX_WIDTH else None
