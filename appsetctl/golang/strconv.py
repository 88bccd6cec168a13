"""Numbers and quoted strings, to and from text."""

import math
import re

from appsetctl.golang.errors import GoError
from appsetctl.golang.unicode import is_printable
from appsetctl.golang.utf8 import REPLACEMENT, from_bytes, is_invalid, to_bytes

MIN_INT64, MAX_INT64 = -(2**63), 2**63 - 1

_DIGITS = "[0-9]++(?:_[0-9]++)*+"
_HEX_DIGITS = "[0-9a-f]++(?:_[0-9a-f]++)*+"
_INTEGER_LITERAL = (
    r"(?ai)[+-]?(?:0x(?:_?[0-9a-f])++|0b(?:_?[01])++|0o(?:_?[0-7])++|0(?:_?[0-7])*+|[1-9](?:_?[0-9])*+)"
)
_DECIMAL_FLOAT = rf"(?ai)[+-]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:e[+-]?{_DIGITS})?"
_HEX_FLOAT = rf"(?ai)[+-]?0x(?:_?{_HEX_DIGITS}(?:\.(?:{_HEX_DIGITS})?)?|\.{_HEX_DIGITS})p[+-]?{_DIGITS}"
_ESCAPE = r"(?s)\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{3}|.?)"
_LETTER_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}
_ESCAPE_LETTERS = {char: letter for letter, char in _LETTER_ESCAPES.items()}


def parse_integer(text: str, base: int = 10) -> int | None:
    """An integer of any size up to 2**64 and somewhat beyond. Base 0 takes Go's prefixes and underscores."""
    if not re.fullmatch(f"[+-]?[0-{base - 1}]+" if base else _INTEGER_LITERAL, text):
        return None
    sign, digits = -1 if text[0] == "-" else 1, text.lstrip("+-").replace("_", "").lower()
    if not base:
        base = {"0x": 16, "0b": 2}.get(digits[:2], 8 if digits[0] == "0" else 10)
        digits = digits[2:] if digits[:2] in ("0x", "0b", "0o") else digits
    return sign * int(digits.lstrip("0")[:70] or "0", base)


def parse_int64(text: str, base: int = 10) -> int | None:
    number = parse_integer(text, base)
    return number if number is not None and MIN_INT64 <= number <= MAX_INT64 else None


def parse_int64_or_nearest(text: str) -> int:
    """`ParseInt` with its error ignored: 0 for bad syntax, and the nearest int64 for an overflow."""
    leading = re.match("[+-]?[0-9]*", text)
    assert leading
    number = parse_integer(leading[0]) or 0
    # Go gives up at the digit that overflows, before it sees what follows.
    return max(MIN_INT64, min(number, MAX_INT64)) if leading[0] == text or abs(number) >= 2**64 else 0


def parse_float(text: str) -> float | None:
    """None for bad syntax, and for an overflow."""
    if re.fullmatch("(?ai)[+-]?inf(?:inity)?|nan", text):
        return float(text)
    if re.fullmatch(_DECIMAL_FLOAT, text):
        number = float(text)
        return None if math.isinf(number) else number
    try:
        return float.fromhex(text.replace("_", "")) if re.fullmatch(_HEX_FLOAT, text) else None
    except OverflowError:
        return None


def shortest_digits(number: float) -> tuple[str, int]:
    """The fewest digits that identify a finite number, and where the point stands among them."""
    mantissa, _, exponent = repr(abs(number)).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    if not digits:
        return "0", 1
    return digits.rstrip("0"), len(digits) - len(fraction) + int(exponent or 0)


def plain_notation(digits: str, point: int) -> str:
    if point <= 0:
        return f"0.{'0' * -point}{digits}"
    return digits.ljust(point, "0") if point >= len(digits) else f"{digits[:point]}.{digits[point:]}"


def exponent_notation(digits: str, point: int) -> str:
    return f"{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1:+03d}"


def format_float(number: float) -> str:
    """As `%v` prints it: a million is `1e+06`."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "+Inf" if number > 0 else "-Inf"
    digits, point = shortest_digits(number)
    notation = plain_notation if -4 < point <= 6 else exponent_notation
    return ("-" if math.copysign(1, number) < 0 else "") + notation(digits, point)


def quote(text: str, mark: str = '"', *, ascii_only: bool = False) -> str:
    if is_printable(text) and (text.isascii() or not ascii_only):
        return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
    escapes = {ord(char): _escape(char, mark, ascii_only) for char in set(text)}
    return mark + text.translate(escapes) + mark


def _escape(char: str, mark: str, ascii_only: bool) -> str:
    code = ord(char)
    if char == mark or char in _ESCAPE_LETTERS:
        return "\\" + _ESCAPE_LETTERS.get(char, char)
    if is_printable(char) and (char.isascii() or not ascii_only):
        return char
    if char.isascii() or is_invalid(char):
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def can_backquote(text: str) -> bool:
    return not re.search("[\0-\x08\n-\x1f`\x7f\ufeff\udc80-\udcff]", text)


def unquote(literal: str) -> str:
    """The value of a string literal, in double quotes or back quotes."""
    body = literal[1:-1]
    if literal[0] == "`":
        return body.replace("\r", "")
    if "\\" not in body:
        return body
    return from_bytes(to_bytes(re.sub(_ESCAPE, lambda escape: _unescape(escape[0], '"'), body)))


def unquote_char(literal: str) -> int:
    """The value of a character literal."""
    body = literal[1:-1]
    if len(body) == 1:
        return ord(REPLACEMENT if is_invalid(body) else body)
    if not re.fullmatch(_ESCAPE, body):
        raise GoError("single quotes hold one character; a string needs double quotes")
    char = _unescape(body, "'")
    return ord(char) & 0xFF if is_invalid(char) else ord(char)


def _unescape(escape: str, mark: str) -> str:
    letter = escape[1:2]
    if letter == mark or letter in _LETTER_ESCAPES:
        return _LETTER_ESCAPES.get(letter, letter)
    if len(escape) > 2:
        code = int(escape[1:], 8) if letter.isdigit() else int(escape[2:], 16)
        if letter not in "uU" and code <= 0xFF:
            return from_bytes(bytes([code]))
        if letter in "uU" and code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    raise GoError(f"{escape} is not an escape sequence; double the backslash, or use back quotes")
