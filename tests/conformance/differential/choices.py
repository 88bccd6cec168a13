"""Small draws that the strategies for ApplicationSets share, and the YAML that they are written as."""

import re
from functools import cache

from hypothesis import strategies as st

from tests.conformance.recorder.documents import dump_all

WORDS = ("dev", "prod", "eu", "us", "web", "gold")
ODD_TEXTS = (
    *("", " ", "Mixed_Case", "a/b", "a.b", "1", "1.10", "true", "no", "null", "é✓", "<a&b>", 'say "hi"'),
    *("back\\slash", "two\nlines", "tab\there", "a: b", "a #b", "{{ x }}", "{{", "}}", "[x]", "%s", "$1"),
)
SPELLINGS = (
    *("yes", "No", "on", "OFF", "y", "N", "true", "False", "tRue", "~", "null", "Null", "0", "-0", "+1"),
    *(
        "010",
        "08",
        "0o17",
        "0x1F",
        "-0x1f",
        "0b11",
        "1_000",
        "1e3",
        "1E-7",
        "1e21",
        "1.10",
        "1.0",
        ".5",
        "5.",
    ),
    *("-0.0", "12345678", "123456789012", "9007199254740993", "18446744073709551616", "1:30", "1.2.3", "="),
    *("2024-01-02", "2024-01-02T03:04:05Z", "1e999", "12e3456", "!!str 1", "!!float 1", "!!binary aGk="),
    *('"\\u00e9\\t"', "'it''s'", "a b", "http://x/y", "[]", "{}", "[1, a, no]", "{on: 1, 1.0: b}"),
)
_NUMBER_LIKE = st.from_regex(r"[-+]?(0[xob]?)?[0-9_]{1,9}(\.[0-9]{0,3})?(e[-+]?[0-9]{1,2})?", fullmatch=True)


class Choices:
    """Hypothesis' `draw`, with a word for each kind of choice."""

    def __init__(self, draw):
        self.draw = draw

    def chance(self, percent):
        return self.number(1, 100) > 100 - percent

    def number(self, low, high):
        return self.draw(_numbers(low, high))

    def one(self, *options):
        return options[self.number(0, len(options) - 1)]

    def mostly(self, usual, *rare, percent=5):
        return self.one(*rare) if self.chance(percent) else usual

    def some(self, options, least=0, most=3):
        """Distinct options, in any order."""
        left = list(options)
        count = min(self.number(least, most), len(left))
        return [left.pop(self.number(0, len(left) - 1)) for _ in range(count)]

    def fields(self, percent, /, **candidates):
        """Keeps each field with the given chance."""
        return {name: value for name, value in candidates.items() if self.chance(percent)}

    def word(self):
        return self.one(*WORDS)

    def text(self):
        return self.mostly(self.word(), *ODD_TEXTS, percent=30)

    def scalar(self):
        if self.chance(45):
            return self.text()
        return verbatim(self.draw(_NUMBER_LIKE) if self.chance(25) else self.one(*SPELLINGS))

    def value(self, depth=2):
        kind = self.one("scalar", "scalar", "scalar", "list", "map") if depth else "scalar"
        if kind == "list":
            return [self.value(depth - 1) for _ in range(self.number(0, 2))]
        return self.mapping(depth - 1) if kind == "map" else self.scalar()

    def mapping(self, depth=1):
        keys = self.some(("a", "b", "env", "a.b", "x-y"), most=2)
        return {key: self.value(depth) for key in keys}

    def yaml(self, *documents):
        text = dump_all(documents, inline_leaves=self.chance(30))
        return re.sub(r"VERBATIM([0-9a-f]*)X", lambda found: bytes.fromhex(found[1]).decode(), text)


def verbatim(source):
    """A stand-in for YAML source that `Choices.yaml` writes just as it is, without quotes."""
    return f"VERBATIM{source.encode().hex()}X"


@cache
def _numbers(low, high):
    return st.sampled_from(range(low, high + 1))
