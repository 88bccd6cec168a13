"""Truth, comparison and indexing. Go's idea of an empty value is Python's."""

from typing import Any, NoReturn

from appsetctl.golang.errors import GoError
from appsetctl.golang.utf8 import byte_length, to_bytes
from appsetctl.golang.values import Nil, RawJson, Struct, Uint8, is_integer, kind_of, type_of, zero_element
from appsetctl.gotemplate.functions.registry import PASSING, SHALLOW, function
from appsetctl.gotemplate.run import Run


@function("not empty", PASSING)
def is_empty(value: Any) -> bool:
    return not value


@function("default", PASSING)
def default(fallback: Any, *given: Any) -> Any:
    return given[0] if given and given[0] else fallback


@function("coalesce", PASSING)
def coalesce(*values: Any) -> Any:
    return next(filter(None, values), None)


@function("all", PASSING)
def all_of(*values: Any) -> bool:
    return all(values)


@function("any", PASSING)
def any_of(*values: Any) -> bool:
    return any(values)


@function("ternary", PASSING)
def ternary(if_true: Any, if_false: Any, condition: bool) -> Any:
    return if_true if condition else if_false


@function("fail")
def fail(message: str) -> NoReturn:
    raise GoError(message)


@function("call", PASSING)
def call(callee: Any, *arguments: Any) -> NoReturn:
    raise GoError(f"a value of type {type_of(callee)} cannot be called")


@function("eq", SHALLOW)
def equals_any(left: Any, *others: Any) -> bool:
    if not others:
        raise GoError("needs two values to compare")
    return any(_equal(left, right) for right in others)


@function("ne", SHALLOW)
def not_equal(left: Any, right: Any) -> bool:
    return not _equal(left, right)


@function("lt", SHALLOW)
def less(left: Any, right: Any) -> bool:
    kind = _comparison_kind(left)
    if kind != _comparison_kind(right):
        raise _mismatch(left, right)
    if kind not in ("string", "int", "float64"):
        raise GoError(f"values of type {type_of(left)} have no order")
    return bool(to_bytes(left) < to_bytes(right) if kind == "string" else left < right)


@function("le", SHALLOW)
def at_most(left: Any, right: Any) -> bool:
    return less(left, right) or _equal(left, right)


@function("gt", SHALLOW)
def greater(left: Any, right: Any) -> bool:
    return not at_most(left, right)


@function("ge", SHALLOW)
def at_least(left: Any, right: Any) -> bool:
    return not less(left, right)


def _comparison_kind(value: Any) -> str:
    return "int" if is_integer(value) else kind_of(value)


def _equal(left: Any, right: Any) -> bool:
    if type(left) is str is type(right):
        return left == right
    if left is None or right is None:
        return all(value is None or isinstance(value, Nil) for value in (left, right))
    if _comparison_kind(left) != _comparison_kind(right):
        raise _mismatch(left, right)
    if isinstance(left, Nil) or isinstance(right, Nil):
        return isinstance(left, Nil) and isinstance(right, Nil)
    if isinstance(right, list | dict | RawJson):
        raise GoError(f"cannot compare values of type {type_of(right)} (use `deepEqual`)")
    if isinstance(left, Struct):
        return left is right if kind_of(left) == "ptr" else left.is_identical(right)
    return bool(left == right)


def _mismatch(left: Any, right: Any) -> GoError:
    numbers = {_comparison_kind(left), _comparison_kind(right)} == {"int", "float64"}
    hint = " (numbers from YAML and JSON are floats: convert with `int`)" if numbers else ""
    return GoError(f"incompatible types for comparison: {type_of(left)} and {type_of(right)}{hint}")


@function("len", SHALLOW)
def length(value: Any) -> int:
    if not isinstance(value, str | list | dict):
        raise GoError(f"a value of type {type_of(value)} has no length")
    return byte_length(value) if isinstance(value, str) else len(value)


@function("index", PASSING)
def index(run: Run, value: Any, *keys: Any) -> Any:
    if value is None:
        raise GoError("the value is null or missing")
    for key in keys:
        if isinstance(value, dict):
            if not isinstance(key, str):
                raise GoError(f"a map's key is a string, not {type_of(key)}")
            value = value[key] if key in value else zero_element(value)
        elif isinstance(value, str):
            run.spend_on_walk(value, 0, SHALLOW.character)
            value = Uint8(_item(to_bytes(value), key))
        elif isinstance(value, list):
            value = _item(value, key)
        else:
            raise GoError(f"cannot look into a value of type {type_of(value)}")
    return value


def _item(items: bytes | list[Any], position: Any) -> Any:
    if not is_integer(position):
        raise GoError(f"a position is an int, not {type_of(position)}")
    if not 0 <= position < len(items):
        raise GoError(f"index out of range: {position}")
    return items[position]
