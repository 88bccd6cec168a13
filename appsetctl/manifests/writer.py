"""Block YAML that reads back the same by Go's rules and by YAML 1.2's."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from appsetctl.golang.yaml_scalars import resolve_plain

# It begins with no digit, sign or dot, so no YAML version takes it for a number or a date.
_PLAIN = re.compile(r"[A-Za-z_/$(](?:[!-9;-~]|:(?=[!-~])| +(?=[!\"$-~]))*")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}
# What a CI runner would obey in its log: `##[…]` anywhere, and `::…` at the start of a line.
_INLINE_COMMAND = r"#(?=#[A-Za-z]{0,20}\[)"
_LEADING_COMMAND = r"(?m)^ *::"
_LONGEST_SIMPLE_KEY = 250  # Parsers look at most 1024 bytes ahead for the colon.


def dump_yaml(value: Any) -> str:
    out: list[str] = []
    if isinstance(value, dict | list) and value:
        _collection(value, "", "", out)
    else:
        out.append((_string(value) if isinstance(value, str) else _flow(value)) + "\n")
    return "".join(out)


def dump_yaml_stream(values: Iterable[Any]) -> str:
    return "---\n".join(map(dump_yaml, values))


def _collection(value: Any, lead: str, indent: str, out: list[str]) -> None:
    """`lead` begins the first line, and `indent` each of the others."""
    deeper = indent + "  "
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list) and item:
                _collection(item, lead + "- ", deeper, out)
            else:
                out.append(f"{lead}- {_leaf(item, deeper)}\n")
            lead = indent
        return
    for key, item in value.items():
        name = _string(key)
        if len(name) > _LONGEST_SIMPLE_KEY:
            name = f"? {name}\n{indent}"
        if isinstance(item, dict | list) and item:
            out.append(f"{lead}{name}:\n")
            _collection(item, deeper, deeper, out)
        else:
            out.append(f"{lead}{name}: {_leaf(item, deeper)}\n")
        lead = indent


def _leaf(value: Any, indent: str) -> str:
    if not isinstance(value, str):
        return _flow(value)
    if "\n" not in value or not _fits_literal_block(value):
        return _string(value)
    lines = value.removesuffix("\n").split("\n")
    return "\n".join(["|" if value.endswith("\n") else "|-", *(line and indent + line for line in lines)])


def _fits_literal_block(text: str) -> bool:
    has_odd_space = text[0] in " \n" or text.endswith(("\n\n", " ")) or " \n" in text
    has_command = "::" in text and re.search(_LEADING_COMMAND, text)
    return (
        not (has_odd_space or has_command or _has_inline_command(text))
        and text.replace("\n", "").isprintable()
    )


def _has_inline_command(text: str) -> bool:
    return "##" in text and bool(re.search(_INLINE_COMMAND, text))


def _flow(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, dict | list):
        return "{}" if isinstance(value, dict) else "[]"
    text = str(value)
    return text if "." in text else text.replace("e", ".0e")


@lru_cache(maxsize=4096)
def _string(text: str) -> str:
    if _has_inline_command(text):
        return '"' + re.sub(_INLINE_COMMAND, r"\\u0023", "".join(map(_escaped, text))) + '"'
    if _PLAIN.fullmatch(text) and isinstance(resolve_plain(text), str):
        return text
    if not text.isprintable():
        return '"' + "".join(map(_escaped, text)) + '"'
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def _escaped(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = 0xFFFD if "\ud800" <= character <= "\udfff" else ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
