"""Types, and deep comparison and copying."""

from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.values import Nil, SizedList, Struct, deep_equal, kind_of, type_of
from appsetctl.gotemplate.functions.registry import PASSING, function

function("typeOf", PASSING)(type_of)
function("kindOf", PASSING)(kind_of)
function("deepEqual")(deep_equal)


@function("typeIs", PASSING)
def type_is(name: str, value: Any) -> bool:
    return name == type_of(value)


@function("typeIsLike", PASSING)
def type_is_like(name: str, value: Any) -> bool:
    return name in (type_of(value), type_of(value).removeprefix("*"))


@function("kindIs", PASSING)
def kind_is(name: str, value: Any) -> bool:
    return name == kind_of(value)


@function("deepCopy mustDeepCopy")
def deep_copy(value: Any) -> Any:
    if value is None:
        raise GoError("the value is null or missing")
    return _copy(value)


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return type(value)({key: _copy(item) for key, item in value.items()})
    if isinstance(value, list) and not isinstance(value, Nil):
        return (SizedList if type(value) is list else type(value))(map(_copy, value))
    return value.copied() if isinstance(value, Struct) else value
