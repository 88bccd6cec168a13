"""The sets of characters that one step of a regular expression can match."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from appsetctl.golang.unicode import lower_char, title_char, upper_char

# Each is a run of ranges: first, last, first, last…
POSIX_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\0\x7f",
    "blank": "\t\t  ",
    "cntrl": "\0\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZ__az",
    "xdigit": "09AFaf",
}
PERL_CLASSES = {"d": "09", "s": "\t\n\f\r  ", "w": POSIX_CLASSES["word"]}

# These equal another letter when case is ignored, but no change of case leads to them: the Kelvin sign, …
_ONE_WAY_LETTERS = (
    "\xb5\u017f\u0345\u03c2\u03d0\u03d1\u03d5\u03d6\u03f0\u03f1\u03f4\u03f5\u1c80\u1c81\u1c82\u1c83\u1c84"
    "\u1c85\u1c86\u1c87\u1c88\u1e9b\u1e9e\u1fbe\u2126\u212a\u212b"
)
_ONE_WAY_BY_LOWER = [(lower_char(upper_char(letter)), letter) for letter in _ONE_WAY_LETTERS]
_MAX_REMEMBERED = 256


class Member(NamedTuple):
    """A part of a class, such as `a-z`, `\\D` or `[:alpha:]`."""

    contains: Callable[[str], bool]
    negated: bool = False


class CharClass(dict[str, bool]):
    """Looked up by character. Answers are worked out on first use."""

    def __init__(
        self, members: Iterable[Member], *, negated: bool = False, ignore_case: bool = False
    ) -> None:
        self.members = list(members)
        self.negated = negated
        self.ignore_case = ignore_case

    def __missing__(self, char: str) -> bool:
        forms = _case_forms(char) if self.ignore_case else {char}
        found = (
            any(any(map(contains, forms)) != negated for contains, negated in self.members) != self.negated
        )
        if len(self) < _MAX_REMEMBERED:
            self[char] = found
        return found


def in_ranges(bounds: str) -> Callable[[str], bool]:
    ranges = sorted(zip(bounds[::2], bounds[1::2], strict=True))
    firsts = [first for first, _ in ranges]
    reaches = list(accumulate((last for _, last in ranges), max, initial=""))
    return lambda char: char <= reaches[bisect_right(firsts, char)]


def _case_forms(char: str) -> set[str]:
    if char in "İı":
        return {char}
    lower = lower_char(upper_char(char))
    one_way = (letter for its_lower, letter in _ONE_WAY_BY_LOWER if its_lower == lower)
    return {char, lower, upper_char(lower), title_char(lower), *one_way}
