"""JSON that any parser, terminal and CI log takes as data."""

import json
import re
from typing import Any

from appsetctl.report.escaping import INLINE_COMMAND

# Python indents five times slower than it writes, so a list longer than this gets one item a line.
_LONGEST_INDENTED_LIST = 200

_compact = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def dump_json(document: dict[str, Any] | list[Any]) -> str:
    """ASCII only, with a final newline."""
    if isinstance(document, list):
        return _escaped(_value(document)) + "\n"
    members = (f"\n{_compact(key)}: {_value(value)}".replace("\n", "\n  ") for key, value in document.items())
    return _escaped("{" + ",".join(members) + "\n}\n")


def _value(value: Any) -> str:
    if isinstance(value, list) and len(value) > _LONGEST_INDENTED_LIST:
        return "[\n  " + ",\n  ".join(map(_compact, value)) + "\n]"
    return json.dumps(value, ensure_ascii=False, indent=2)


def _escaped(text: str) -> str:
    if not text.isascii() or "\x7f" in text:
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)  # Invalid UTF-8, as Go writes it.
        text = re.sub(r"[^\x00-\x7e]+", lambda run: json.dumps(run[0])[1:-1], text)
    return re.sub(INLINE_COMMAND, r"\\u0023", text) if "##" in text else text
