"""`printf`'s verbs for strings and numbers. Each function returns None for a verb that does not apply."""

import math
from typing import NamedTuple

from appsetctl.golang.limits import check_text_length
from appsetctl.golang.strconv import can_backquote, format_float, quote
from appsetctl.golang.unicode import is_printable
from appsetctl.golang.utf8 import from_rune, to_bytes
from appsetctl.golang.values import Unsigned

_BASES = {"v": "d", "d": "d", "b": "b", "o": "o", "O": "o", "x": "x", "X": "X"}


class Flags(NamedTuple):
    width: int = 0
    precision: int | None = None
    minus: bool = False
    plus: bool = False
    sharp: bool = False
    space: bool = False
    zero: bool = False
    go_syntax: bool = False  # %#v
    field_names: bool = False  # %+v

    def pad(self, text: str, zeros_allowed: bool = True) -> str:
        if self.minus:
            return text.ljust(self.width)
        return text.rjust(self.width, "0" if self.zero and zeros_allowed else " ")

    def sign(self, negative: bool) -> str:
        return "-" if negative else "+" if self.plus else " " if self.space else ""


def format_string(text: str, verb: str, flags: Flags) -> str | None:
    if verb in "xX":
        return flags.pad(_hexadecimal(to_bytes(text)[: flags.precision], verb, flags))
    text = text[: flags.precision]
    if verb == "q" or (verb == "v" and flags.go_syntax):
        return flags.pad(
            f"`{text}`" if flags.sharp and can_backquote(text) else quote(text, ascii_only=flags.plus)
        )
    return flags.pad(text) if verb in "sv" else None


def _hexadecimal(data: bytes, verb: str, flags: Flags) -> str:
    prefix = "0x" if flags.sharp and data else ""
    text = prefix + (data.hex(" ").replace(" ", " " + prefix) if flags.space else data.hex())
    return text.upper() if verb == "X" else text


def format_integer(number: int, verb: str, flags: Flags) -> str | None:
    if verb == "c":
        return flags.pad(from_rune(number))
    if verb == "q":
        return flags.pad(quote(from_rune(number), "'", ascii_only=flags.plus))
    if verb == "U":
        shown = flags.sharp and 0 <= number <= 0x10FFFF and is_printable(chr(number))
        code = f"{number % 2**64:04X}".zfill(flags.precision or 0)
        return flags.pad(f"U+{code} '{chr(number)}'" if shown else f"U+{code}", zeros_allowed=False)
    if verb not in _BASES:
        return None
    if verb == "v" and flags.go_syntax and isinstance(number, Unsigned):
        verb, flags = "x", flags._replace(sharp=True)
    if flags.precision == 0 and number == 0:
        return " " * flags.width
    sign, digits = flags.sign(number < 0), format(abs(number), _BASES[verb])
    if flags.precision is not None:
        digits = digits.zfill(flags.precision)
    elif flags.zero and not flags.minus:
        digits = digits.zfill(flags.width - len(sign))
    if flags.sharp and verb in "bxX":
        digits = f"0{verb}{digits}"
    elif flags.sharp and verb in "oO" and digits[0] != "0":
        digits = "0" + digits
    return flags.pad(sign + ("0o" if verb == "O" else "") + digits, zeros_allowed=False)


def format_real(number: float, verb: str, flags: Flags) -> str | None:
    if verb not in "vbgGxXfFeE":
        return None
    if math.isnan(number):
        return flags.pad(flags.sign(False) + "NaN", zeros_allowed=False)
    sign = flags.sign(math.copysign(1, number) < 0)
    if math.isinf(number):
        return flags.pad((sign or "+") + "Inf", zeros_allowed=False)
    check_text_length(flags.precision or 0)
    digits = _magnitude(abs(number), "g" if verb == "v" else verb.lower(), flags.precision)
    digits = digits.upper() if verb.isupper() else digits
    if flags.sharp and verb != "b":
        significant = 0 if verb not in "vgGx" else 6 if flags.precision is None else flags.precision
        digits = _with_point(digits, "pP" if verb in "xX" else "eE", significant)
    if flags.zero and not flags.minus:
        return sign + digits.rjust(flags.width - len(sign), "0")
    return flags.pad(sign + digits)


def _magnitude(number: float, verb: str, precision: int | None) -> str:
    if verb in "ef":
        return format(number, f".{6 if precision is None else precision}{verb}")
    if verb == "b":
        exponent = max(math.frexp(number)[1] - 53, -1074) if number else -1074
        return f"{int(math.ldexp(number, -exponent))}p{exponent:+d}"
    if verb == "x":
        return _hexadecimal_float(number, precision)
    return format_float(number) if precision is None else format(number, f".{precision}g")


def _hexadecimal_float(number: float, precision: int | None) -> str:
    fraction, exponent = math.frexp(number)
    places = 13 if precision is None else min(precision, 13)
    mantissa = round(math.ldexp(fraction, 1 + 4 * places))
    if mantissa >> (1 + 4 * places):
        mantissa, exponent = mantissa >> 1, exponent + 1
    digits = f"{mantissa:0{places + 1}x}"
    after_point = digits[1:].rstrip("0") if precision is None else digits[1:].ljust(precision, "0")
    return f"0x{digits[0]}{'.' if after_point else ''}{after_point}p{exponent - 1 if number else 0:+03d}"


def _with_point(text: str, exponent_marks: str, significant: int) -> str:
    """The `#` flag keeps the point, and trailing zeros. Go counts the `x` of `0x` as a digit."""
    split = next((index for index, char in enumerate(text) if char in exponent_marks), len(text))
    mantissa = text[:split]
    present = 1 if mantissa == "0" else len(mantissa.replace(".", "").lstrip("0"))
    return mantissa + ("" if "." in mantissa else ".") + "0" * (significant - present) + text[split:]
