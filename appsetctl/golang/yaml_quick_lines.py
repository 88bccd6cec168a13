"""The lines and scalars of everyday YAML, for `yaml_quick`."""

import re
from functools import lru_cache
from typing import Any, Literal

from appsetctl.golang.errors import GoError
from appsetctl.golang.yaml_scalars import json_number, key_text, resolve_plain

BLANK = 1 << 30  # The indent of an empty line or a comment.
QUOTED = r""""(?:[^"\\]++|\\.)*+"|'(?:[^']++|'')*+'"""
PLAIN_START = r"""[^-?:,\[\]{}#&*!|>'"%@` ]"""

_PLAIN = rf"(?:{PLAIN_START}|[-?:](?=[^ ]))(?:[^: ]++|:(?=[^ ])| ++(?!#|: |:$|$))*+"
_SCALAR = re.compile(rf"({QUOTED}|{_PLAIN}) *+(:(?: +|$))?")
_ESCAPES = dict(zip("0abtnvfre \"'\\N_LP", "\0\a\b\t\n\v\f\r\x1b \"'\\\x85\xa0\u2028\u2029", strict=True))
_ESCAPE_OR_BREAK = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|\\?\n[ \n]*"
_UNUSUAL_CHARACTER = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
_LONGEST_KEY = 1000
_MOST_DASHES = 8


class Unusual(Exception):
    """The text is not everyday YAML, or is not YAML: the full parser must decide."""


# What a line holds, after its key if it has one. Not an Enum, whose members are slow to look up.
Form = Literal[
    "nothing",
    "plain",  # An unquoted scalar, which may go on in the next line.
    "closed",  # A whole scalar.
    "opening",  # The start of a flow collection, a block scalar or a string of several lines.
    "item",  # A dash. The value is the rest, as a Line of its own.
    "other",  # It can only be part of a string.
]


class Line:
    __slots__ = ("form", "indent", "key", "rest", "text", "value")

    def __init__(self, indent: int, key: str | None, form: Form, value: Any, rest: str, text: str) -> None:
        self.indent = indent
        self.key = key
        self.form = form
        self.value = value
        self.rest = rest  # What follows the key.
        self.text = text


@lru_cache(maxsize=1 << 16)
def scan(text: str, dashes: int = 0) -> Line:
    if text.startswith(("---", "...")) or (not text.isprintable() and re.search(_UNUSUAL_CHARACTER, text)):
        raise Unusual
    rest = text.lstrip(" ")
    indent = len(text) - len(rest)
    if not rest or rest[0] == "#":
        return Line(BLANK, None, "nothing", None, rest, text)
    try:
        if "\t" in rest or dashes > _MOST_DASHES:
            raise Unusual
        if rest[:2] in ("-", "- "):
            return Line(indent, None, "item", scan(" " * (indent + 1) + rest[1:], dashes + 1), rest, text)
        key = None
        match = _SCALAR.match(rest)
        if match and match[2]:
            key, rest = key_of(match[1], match.end()), rest[match.end() :]
            match = _SCALAR.match(rest)
        return Line(indent, key, *_content(rest, match), rest, text)
    except Unusual:
        return Line(indent, None, "other", None, rest, text)


def _content(rest: str, scalar: re.Match[str] | None) -> tuple[Form, Any]:
    if not rest or rest[0] == "#":
        return "nothing", None
    if not scalar:
        return "opening", None
    after = rest[scalar.end() :]
    if scalar[2] or after[:1] not in ("", "#"):
        raise Unusual
    return "closed" if after or rest[0] in "\"'" else "plain", value_of(scalar[1])


def key_of(source: str, width: int) -> str:
    if source == "<<" or width > _LONGEST_KEY:
        raise Unusual
    try:
        return value_of(source) if source[0] in "\"'" else key_text(resolve_plain(source))
    except GoError:
        raise Unusual from None


def value_of(source: str) -> Any:
    """The value of a quoted or plain scalar. No line of it ends in a space."""
    if source[0] == '"':
        body = source[1:-1]
        return re.sub(_ESCAPE_OR_BREAK, _unescape, body) if "\\" in body else _fold(body)
    if source[0] == "'":
        return _fold(source[1:-1].replace("''", "'"))
    value = resolve_plain(_fold(source))
    try:
        return json_number(value) if type(value) is float else value
    except GoError:
        raise Unusual from None


def _fold(text: str) -> str:
    return re.sub(r"\n[ \n]*", _unescape, text) if "\n" in text else text


def _unescape(match: re.Match[str]) -> str:
    found = match[0]
    if breaks := found.count("\n"):
        return "\n" * (breaks - 1) or ("" if found[0] == "\\" else " ")
    if found[1] in _ESCAPES:
        return _ESCAPES[found[1]]
    code = int(found[2:] or "-1", 16)
    if not (0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF):
        raise Unusual
    return chr(code)
