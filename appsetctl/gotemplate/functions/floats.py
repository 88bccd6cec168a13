"""Arithmetic on floats. The four operations are decimal, so that 0.1 + 0.2 is 0.3."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.strconv import parse_float
from appsetctl.golang.values import type_of
from appsetctl.gotemplate.functions.registry import SHALLOW, function
from appsetctl.gotemplate.run import Run

_DIVISION_SCALE = 10**16
_MAX_BITS = 20_000
_STEPS_PER_OPERATION = 30


@function("float64", SHALLOW)
def to_float(value: Any) -> float:
    if isinstance(value, str):
        number = parse_float(value)
        return 0.0 if number is None else number
    return float(value) if isinstance(value, int | float) and type_of(value) != "time.Duration" else 0.0


def _decimal(value: Any) -> Fraction:
    number = to_float(value)
    if not math.isfinite(number):
        raise GoError("NaN and infinity have no decimal form")
    return Fraction(repr(number))


def _fold(run: Run, operation: Callable[[Fraction, Fraction], Fraction], *values: Any) -> float:
    result = _decimal(values[0])
    for value in values[1:]:
        bits = result.numerator.bit_length() + result.denominator.bit_length()
        if bits > _MAX_BITS:
            raise BeyondReach(
                f"it computes with a number of more than {_MAX_BITS:,} bits, which is the limit"
            )
        run.spend(_STEPS_PER_OPERATION + bits / 50)
        result = operation(result, _decimal(value))
    try:
        return float(result)
    except OverflowError:
        return math.inf if result > 0 else -math.inf


def _rounded_quotient(dividend: Fraction, divisor: Fraction) -> Fraction:
    if not divisor:
        raise GoError("division by zero")
    quotient = dividend / divisor
    size = Fraction(math.floor(abs(quotient) * _DIVISION_SCALE + Fraction(1, 2)), _DIVISION_SCALE)
    return -size if quotient < 0 else size


@function("addf", SHALLOW)
def add(run: Run, *values: Any) -> float:
    return _fold(run, operator.add, 0, *values)


@function("add1f", SHALLOW)
def add_one(run: Run, value: Any) -> float:
    return add(run, value, 1)


@function("subf", SHALLOW)
def subtract(run: Run, first: Any, *others: Any) -> float:
    return _fold(run, operator.sub, first, *others)


@function("mulf", SHALLOW)
def multiply(run: Run, first: Any, *others: Any) -> float:
    return _fold(run, operator.mul, first, *others)


@function("divf", SHALLOW)
def divide(run: Run, first: Any, *others: Any) -> float:
    return _fold(run, _rounded_quotient, first, *others)


@function("maxf", SHALLOW)
def largest(first: Any, *others: Any) -> float:
    return _extreme(1, [to_float(value) for value in (first, *others)])


@function("minf", SHALLOW)
def smallest(first: Any, *others: Any) -> float:
    return _extreme(-1, [to_float(value) for value in (first, *others)])


def _extreme(sign: int, numbers: list[float]) -> float:
    """Infinity wins over NaN, and NaN over the rest. Negative zero is below zero."""
    if sign * math.inf in numbers:
        return sign * math.inf
    if any(map(math.isnan, numbers)):
        return math.nan
    return max(numbers, key=lambda number: (sign * number, math.copysign(1, sign * number)))


@function("floor", SHALLOW)
def floor(value: Any) -> float:
    number = to_float(value)
    return math.copysign(math.floor(number), number) if math.isfinite(number) else number


@function("ceil", SHALLOW)
def ceiling(value: Any) -> float:
    return -floor(-to_float(value))


@function("round", SHALLOW)
def round_to(value: Any, places: int, *threshold: float) -> float:
    """A negative number always rounds down (templates/maths)."""
    scale = _power_of_ten(places)
    scaled = scale * to_float(value)
    fraction = math.modf(scaled)[0] if math.isfinite(scaled) else math.nan
    whole = ceiling(scaled) if fraction >= (threshold[0] if threshold else 0.5) else floor(scaled)
    return whole / scale if scale else math.nan


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, as Go does it: beyond 1e22 the last digits depend on the method."""
    if abs(exponent) > 400:
        return math.inf if exponent > 0 else 0.0
    mantissa, twos = 1.0, 0
    square, square_twos = math.frexp(10)
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            mantissa, twos = mantissa * square, twos + square_twos
        square, shift = math.frexp(square * square)
        square_twos = 2 * square_twos + shift
    try:
        return math.ldexp(mantissa, twos) if exponent >= 0 else math.ldexp(1 / mantissa, -twos)
    except OverflowError:
        return math.inf
