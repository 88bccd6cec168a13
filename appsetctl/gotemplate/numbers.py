"""Number and character literals."""

import re

from appsetctl.golang.errors import GoError
from appsetctl.golang.strconv import MAX_INT64, MIN_INT64, parse_float, parse_integer, unquote_char
from appsetctl.gotemplate.nodes import Number, Span


def read_character(text: str, span: Span) -> Number:
    code = unquote_char(text)
    return Number(span, code, code, float(code))


def read_number(text: str, span: Span) -> Number:
    if text.endswith("i"):
        value = _complex(text)
        if value.imag:
            return Number(span, value, None, None)
        return Number(span, value, _whole(value.real), value.real)
    integer = parse_integer(text, base=0)
    if integer is not None and MIN_INT64 <= integer <= (MAX_INT64 if text[0] == "+" else 2**64 - 1):
        # Go takes the `e` of a signed hexadecimal number for an exponent (templates/number-literals).
        if text[0] in "+-" and "e" in text.lower():
            return Number(span, float(integer), integer, float(integer))
        return Number(span, integer if integer <= MAX_INT64 else None, integer, float(integer))
    real = parse_float(text)
    if real is None or not set(text) & set(".eEpP"):
        raise GoError(f"{text} is not a number that Go can read")
    return Number(span, real, _whole(real), real)


def _whole(real: float) -> int | None:
    return int(real) if real.is_integer() and MIN_INT64 <= real < 2**64 else None


def _complex(text: str) -> complex:
    sign = re.search("(?<=[^eEpP])[+-]", text)
    split = sign.start() if sign else 0
    real, imaginary = parse_float(text[:split] or "0"), parse_float(text[split:-1])
    if real is None or imaginary is None:
        raise GoError(f"{text} is not a number that Go can read")
    return complex(real, imaginary)
