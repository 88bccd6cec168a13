"""Values to YAML as sigs.k8s.io/yaml does it: to JSON, from there to YAML's values, and then to text."""

import json
import re
from functools import cmp_to_key
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.fmt import format_value
from appsetctl.golang.json import marshal
from appsetctl.golang.utf8 import byte_length
from appsetctl.golang.values import wrap_int64
from appsetctl.golang.yaml_layout import BREAKS, INDENT, Writer
from appsetctl.golang.yaml_scalars import resolve_plain

_MAX_SIMPLE_KEY = 128
_MAX_READABLE_KEY = 1024


def marshal_yaml(value: Any) -> str:
    """Raises GoError."""
    text = marshal(value)
    # The JSON is read back as YAML, where these characters are refused and U+0085 breaks a line.
    if re.search("[\x7f-\x84\x86-\x9f\ufffe\uffff]", text):
        raise GoError("YAML allows no such control character")
    if "\x85" in text:
        text = re.sub(r'"(?:[^"\\]|\\.)*+"(:?)', _fold_lines, text)
    writer = Writer()
    _write(writer, json.loads(text, parse_int=resolve_plain, parse_float=resolve_plain), -1)
    writer.start_line(0)
    return writer.text()


def _fold_lines(string: re.Match[str]) -> str:
    if "\x85" in string[0] and (string[1] or re.search(r"\x85(?:---|\.\.\.)[ \x85]", string[0])):
        raise GoError("YAML allows no line break here")
    return re.sub("(?<! ) *+\x85[ \x85]*", lambda gap: "\\n" * (gap[0].count("\x85") - 1) or " ", string[0])


def _write(writer: Writer, value: Any, outer_indent: int, after_key: bool = False) -> None:
    indent = outer_indent + INDENT if outer_indent >= 0 else 0
    if isinstance(value, str):
        writer.string(value, indent or INDENT)
    elif not value or not isinstance(value, list | dict):
        writer.word("null" if value is None else "{}" if value == {} else format_value(value))
    elif isinstance(value, list):
        indent = outer_indent if after_key else indent
        for item in value:
            writer.start_line(indent)
            writer.bullet("-")
            _write(writer, item, indent)
    else:
        for key in sorted(value, key=cmp_to_key(_compare_keys)):
            _write_member(writer, key, value[key], indent)


def _write_member(writer: Writer, key: str, value: Any, indent: int) -> None:
    if len(key) > _MAX_SIMPLE_KEY and len(marshal(key)) > _MAX_READABLE_KEY:
        raise GoError("a key is too long for YAML")
    is_simple = byte_length(key) <= _MAX_SIMPLE_KEY and BREAKS.isdisjoint(key)
    writer.start_line(indent)
    if is_simple:
        writer.key(key)
    else:
        writer.bullet("?")
        _write(writer, key, indent)
        writer.start_line(indent)
        writer.bullet(":")
    _write(writer, value, indent, after_key=is_simple)


def _compare_keys(left: str, right: str) -> int:
    """Numbers within keys count by their value, and letters come after all else."""
    at = next((at for at, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return len(left) - len(right)
    shared = left[:at]
    continues_number = bool(shared[len(shared.rstrip("0123456789")) :].strip("0"))
    lead = int(continues_number and "0" in (left[at], right[at]))
    return -1 if _rank(left, at, lead) < _rank(right, at, lead) else 1


def _rank(key: str, at: int, lead: int) -> tuple[bool, int, int, str]:
    number, end = lead, at
    while key[end : end + 1].isdecimal():
        number, end = wrap_int64(number * 10 + ord(key[end]) - ord("0")), end + 1
    return key[at].isalpha(), number, end, key[at]
