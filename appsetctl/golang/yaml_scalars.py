"""What a YAML scalar means to Go (yaml.v2), and what is left of it in JSON."""

import math
import re
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.strconv import format_float, plain_notation, shortest_digits
from appsetctl.golang.utf8 import from_bytes, to_valid

_WORDS: dict[str, Any] = {
    spelling: value
    for value, spellings in (
        (True, "y Y yes Yes YES true True TRUE on On ON"),
        (False, "n N no No NO false False FALSE off Off OFF"),
        (None, "~ null Null NULL"),
        (math.nan, ".nan .NaN .NAN"),
        (math.inf, ".inf .Inf .INF +.inf +.Inf +.INF"),
        (-math.inf, "-.inf -.Inf -.INF"),
    )
    for spelling in spellings.split()
} | {"": None}

_INTEGER = re.compile(
    r"[-+]?(?:0[xX](?P<b16>[0-9a-fA-F]+)|0[bB](?P<b2>[01]+)|0[oO]?(?P<b8>[0-7]+)|(?P<b10>0|[1-9][0-9]{0,19}))"
)
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_FRACTION = r"\.[0-9]+(?:_[0-9]+)*(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?"
_TIMESTAMP = r"\d{4}-\d\d?-\d\d?(?:[Tt ]\d\d?:\d\d?:\d\d?(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?"
_CORE_TAG = "tag:yaml.org,2002:"
_TYPES = {"bool": bool, "int": int, "float": float, "null": type(None)}
_INT64_END = 1 << 63


def resolve_plain(text: str) -> Any:
    """The value of an unquoted scalar. Dates stay strings."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "0123456789+-":
        number = _number(text.replace("_", ""))
        return text if number is None else number
    if text[0] == "." and re.fullmatch(_FRACTION, text) and math.isfinite(float(text)):
        return float(text)
    return text


def _number(text: str) -> int | float | None:
    if match := _INTEGER.fullmatch(text):
        base = str(match.lastgroup)
        value = int(match[base], int(base[1:])) * (-1 if text[0] == "-" else 1)
        # Only a number without a sign is tried as a uint64.
        if -_INT64_END <= value < (_INT64_END if text[0] == "+" else 2 * _INT64_END):
            return value
    if _FLOAT.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    if text.startswith(("0b-", "0b+")) and re.fullmatch("[01]{1,63}", text[3:]):
        return int(text[2:], 2)
    return None


def resolve_tagged(text: str, tag: str) -> Any:
    """The value of a scalar with an explicit tag. A tag that Go does not know leaves a string."""
    name = tag.removeprefix(_CORE_TAG) if tag.startswith(_CORE_TAG) else ""
    if name == "binary":
        return _binary(text)
    if name == "timestamp" and not re.fullmatch(_TIMESTAMP, text):
        raise GoError("the value is not a !!timestamp")
    if name not in _TYPES:
        return text
    value = resolve_plain(text)
    if name == "float" and type(value) is int and value < _INT64_END:
        return float(value)
    if type(value) is not _TYPES[name]:
        raise GoError(f"the value is not a !!{name}")
    return value


def _binary(text: str) -> str:
    import binascii

    try:
        content = binascii.a2b_base64(text.replace("\n", "").replace("\r", ""), strict_mode=True)
    except ValueError:
        raise GoError("a !!binary value is not base64") from None
    return to_valid(from_bytes(content))


def json_number(value: float) -> int | float:
    """A float as it reads back from Go's JSON, which writes a whole one below 1e21 as an integer."""
    if not math.isfinite(value):
        raise GoError("JSON has no infinity or NaN")
    if not value.is_integer() or abs(value) >= 1e21 or repr(value) == "-0.0":
        return value
    return int(plain_notation(*shortest_digits(value))) * (-1 if value < 0 else 1)


def key_text(value: Any) -> str:
    """The JSON key that a YAML key becomes (admission/yaml-keys-become-strings)."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) and value < _INT64_END:
        return str(value)
    if isinstance(value, float):
        return _float32_text(value)
    raise GoError("a key must be a string, a boolean or a number of ordinary size")


def _float32_text(value: float) -> str:
    """Go's shortest `%g` at single precision."""
    from array import array

    single = array("f", [value])[0]
    if not math.isfinite(single):
        return {"nan": ".nan", "inf": ".inf", "-inf": "-.inf"}[repr(single)]
    candidates = (f"{single:.{digits}e}" for digits in range(9))
    shortest = next(text for text in candidates if array("f", [float(text)])[0] == single)
    return format_float(float(shortest))
