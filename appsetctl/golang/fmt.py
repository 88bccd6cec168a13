"""Go's default formats: `%v`, `Sprint` and `Sprintln`."""

from collections.abc import Sequence
from typing import Any

from appsetctl.golang.strconv import format_float
from appsetctl.golang.utf8 import in_byte_order
from appsetctl.golang.values import Stringer, Struct


def format_value(value: Any) -> str:
    """`%v`"""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return format_float(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None:
        return "<nil>"
    if isinstance(value, list):
        return f"[{' '.join(map(format_value, value))}]"
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{format_value(value[key])}' for key in in_byte_order(value))}]"
    if isinstance(value, Stringer):
        return value.string()
    if isinstance(value, Struct):
        return "{" + " ".join(map(format_value, value.fields().values())) + "}"
    if isinstance(value, complex):
        imaginary = format_float(value.imag)
        return f"({format_float(value.real)}{'' if imaginary[0] in '+-' else '+'}{imaginary}i)"
    return str(value)


def sprint(values: Sequence[Any]) -> str:
    """A space goes between two values only if neither is a string."""
    parts = []
    for index, value in enumerate(values):
        if index and not isinstance(value, str) and not isinstance(values[index - 1], str):
            parts.append(" ")
        parts.append(format_value(value))
    return "".join(parts)


def sprintln(values: Sequence[Any]) -> str:
    return " ".join(map(format_value, values)) + "\n"
