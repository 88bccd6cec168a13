"""Source text to tokens. Comments and trimmed white space are dropped here."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from appsetctl.gotemplate.errors import TemplateError

WHITE_SPACE = " \t\r\n"

_NUMBER = r"""[+-]?(?: 0[xX][0-9a-fA-F_]*(?:\.[0-9a-fA-F_]*)?(?:[pP][+-]?[0-9_]*)? | 0[oObB][0-9_.]*
    | [0-9_]*(?:\.[0-9_]*)?(?:[eE][+-]?[0-9_]*)? )"""
_WORD = re.compile(
    r"""[ \t\r\n]* (?:
        (?P<close> \}\} | (?<=[ \t\r\n])-\}\} )
      | (?P<symbol> := | [=|(),] )
      | (?P<field> \.(?![0-9])\w* )
      | (?P<variable> \$\w* )
      | (?P<name> (?![0-9])\w+ )
      | (?P<string> "(?:[^"\\\n]|\\.)*+" | `[^`]*` )
      | (?P<character> '(?:[^'\\\n]|\\.)*+' )
      | (?P<other>)
    )""",
    re.VERBOSE,
)
_WORD_ENDS = (*WHITE_SPACE, *".,|:()", "}}")


class Token(NamedTuple):
    kind: str  # text, open, close, end, number, or a group of _WORD; a symbol is its own kind.
    text: str
    start: int
    end: int
    spaced: bool = False  # White space stands before it.


def tokenize(source: str) -> Iterator[Token]:
    position, trim_start = 0, False
    while True:
        opening = source.find("{{", position)
        trim_end = opening >= 0 and _is_trim_marker(source[opening + 2 : opening + 4])
        text = source[position : opening if opening >= 0 else None]
        text = text.lstrip(WHITE_SPACE) if trim_start else text
        text = text.rstrip(WHITE_SPACE) if trim_end else text
        if text:
            yield Token("text", text, position, position + len(text))
        if opening < 0:
            yield Token("end", "", len(source), len(source))
            return
        inside = opening + (4 if trim_end else 2)
        if source.startswith("/*", inside):
            position, trim_start = _skip_comment(source, inside)
        else:
            yield Token("open", "{{", opening, inside)
            position, trim_start = yield from _action(source, opening, inside)


def _is_trim_marker(pair: str) -> bool:
    return len(pair) == 2 and pair[0] == "-" and pair[1] in WHITE_SPACE


def _skip_comment(source: str, start: int) -> tuple[int, bool]:
    """Where the text goes on, and whether it is to be trimmed."""
    end = source.find("*/", start + 2)
    if end < 0:
        raise TemplateError("this comment is never closed", source, start)
    end += 2
    if source.startswith("}}", end):
        return end + 2, False
    if source.startswith("-}}", end + 1) and source[end] in WHITE_SPACE:
        return end + 4, True
    raise TemplateError("a comment must end with */}} or */ -}}", source, end)


def _action(source: str, opening: int, position: int) -> Generator[Token, None, tuple[int, bool]]:
    """The tokens up to `}}`. Returns as `_skip_comment` does."""
    while True:
        match = _WORD.match(source, position)
        assert match and match.lastgroup  # The last group matches anything.
        kind = match.lastgroup
        start, end = match.span(kind)
        if kind == "other":
            kind, end = "number", _number_end(source, opening, start)
        elif kind in ("field", "variable", "name"):
            _check_word(source, start, end)
        text = source[start:end]
        yield Token(text if kind == "symbol" else kind, text, start, end, start > position)
        if kind == "close":
            return end, text != "}}"
        position = end


def _check_word(source: str, start: int, end: int) -> None:
    if not source[start:end].isascii():
        # Python's `\w` also takes numerals such as ½.
        end = next((at for at in range(start, end) if _is_numeral(source[at])), end)
    if end < len(source) and not source.startswith(_WORD_ENDS, end):
        hint = "; a key with such a character is read with `index`" if source[start] == "." else ""
        raise TemplateError(f"bad character {source[end]!r} after {source[start:end]}{hint}", source, end)


def _is_numeral(char: str) -> bool:
    return char.isalnum() and not char.isalpha() and not char.isdecimal()


def _number_end(source: str, opening: int, start: int) -> int:
    first = source[start : start + 1]
    if not first:
        raise TemplateError("this {{ is never closed", source, opening)
    if first in "\"'`":
        raise TemplateError(f"this {first} is never closed", source, start)
    if first not in "+-.0123456789":
        raise TemplateError(f"unexpected {first!r}", source, start)
    match = re.compile(rf"{_NUMBER} (?:(?=[+-]){_NUMBER})? \w*", re.VERBOSE).match(source, start)
    assert match
    return match.end()
