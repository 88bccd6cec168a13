"""Integer arithmetic, in 64 bits. What is not a number counts as 0."""

import math
import re
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.fmt import format_value
from appsetctl.golang.limits import check_list_length
from appsetctl.golang.strconv import MIN_INT64, parse_int64, parse_int64_or_nearest
from appsetctl.golang.values import Int64, IntList, type_of, wrap_int64
from appsetctl.gotemplate.functions.capacity import grown
from appsetctl.gotemplate.functions.registry import SHALLOW, function
from appsetctl.gotemplate.run import Run

function("atoi")(parse_int64_or_nearest)


@function("int", SHALLOW)
def to_int(value: Any) -> int:
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if abs(value) < 2**63 else MIN_INT64  # As on amd64 (templates/conversions).
    if isinstance(value, str):
        return parse_int64(re.sub(r"\.0+\.*\Z", "", value), base=0) or 0
    return wrap_int64(int(value)) if isinstance(value, int) and type_of(value) != "time.Duration" else 0


@function("int64", SHALLOW)
def to_int64(value: Any) -> Int64:
    return Int64(to_int(value))


@function("toDecimal")
def from_octal(value: Any) -> Int64:
    return Int64(parse_int64(format_value(value), base=8) or 0)


@function("add", SHALLOW)
def add(*values: Any) -> Int64:
    return Int64(wrap_int64(sum(map(to_int, values))))


@function("add1", SHALLOW)
def add_one(value: Any) -> Int64:
    return add(value, 1)


@function("sub", SHALLOW)
def subtract(left: Any, right: Any) -> Int64:
    return Int64(wrap_int64(to_int(left) - to_int(right)))


@function("mul", SHALLOW)
def multiply(first: Any, *others: Any) -> Int64:
    product = to_int(first)
    for factor in others:
        product = wrap_int64(product * to_int(factor))
    return Int64(product)


@function("div", SHALLOW)
def divide(left: Any, right: Any) -> Int64:
    """Rounds towards zero."""
    dividend, divisor = to_int(left), to_int(right)
    if not divisor:
        raise GoError("division by zero")
    return Int64(wrap_int64(abs(dividend) // abs(divisor) * int(math.copysign(1, dividend * divisor))))


@function("mod", SHALLOW)
def remainder(left: Any, right: Any) -> Int64:
    return Int64(wrap_int64(to_int(left) - to_int(right) * divide(left, right)))


@function("max biggest", SHALLOW)
def largest(first: Any, *others: Any) -> Int64:
    return Int64(max(map(to_int, (first, *others))))


@function("min", SHALLOW)
def smallest(first: Any, *others: Any) -> Int64:
    return Int64(min(map(to_int, (first, *others))))


@function("until")
def until(run: Run, count: int) -> IntList:
    return until_step(run, 0, count, -1 if count < 0 else 1)


@function("untilStep")
def until_step(run: Run, start: int, stop: int, step: int) -> IntList:
    count = max(0, -((start - stop) // step)) if step else 0
    after_last = start + count * step
    # Go's counter would overflow before it reaches the end, and go round again.
    check_list_length(count if after_last == wrap_int64(after_last) else 2**64)
    run.spend(count / 2)
    return grown(IntList(range(start, stop, step) if step else ()))


@function("seq")
def sequence(run: Run, *numbers: int) -> str:
    """[first [step]] last"""
    if not 1 <= len(numbers) <= 3:
        return ""
    start, end = numbers[0] if len(numbers) > 1 else 1, numbers[-1]
    direction = -1 if end < start else 1
    step = numbers[1] if len(numbers) == 3 else direction
    return " ".join(map(str, until_step(run, start, wrap_int64(end + direction), step)))
