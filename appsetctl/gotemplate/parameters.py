"""Which arguments a function's parameter takes. Constants are converted to its type; values never are."""

from types import NoneType
from typing import Any, NamedTuple, get_args

from appsetctl.golang.errors import GoError
from appsetctl.golang.strconv import MAX_INT64
from appsetctl.golang.values import NilMap, Uint32, type_of
from appsetctl.gotemplate.nodes import Constant, Number
from appsetctl.gotemplate.run import NULL

_CONVERTERS = {"string": "toString", "int": "int", "float64": "float64"}


class Parameter(NamedTuple):
    python_type: Any
    go_type: str | None  # None takes anything.
    nillable: bool

    def fit(self, value: Any) -> Any:
        if self.go_type is None:
            return None if value is NULL else value
        if value is None and self.nillable:
            return NilMap() if self.python_type is dict else None
        if value is None or value is NULL:
            raise GoError(f"expected {self.go_type}, but the value is null or missing")
        if type_of(value) != self.go_type:
            converter = _CONVERTERS.get(self.go_type)
            hint = f" (convert it with `{converter}`)" if converter else ""
            raise GoError(f"expected {self.go_type}, but got {type_of(value)}{hint}")
        return value

    def fit_constant(self, constant: Constant | Number) -> Any:
        if isinstance(constant, Constant):
            return self.fit(constant.value)
        if self.python_type is float and constant.real is not None:
            return constant.real
        if constant.integer is not None and self.go_type not in (None, "bool"):
            if self.python_type is Uint32 and constant.integer >= 0:
                return Uint32(constant.integer % 2**32)
            if (
                self.python_type is not Uint32
                and issubclass(self.python_type, int)
                and constant.integer <= MAX_INT64
            ):
                return self.python_type(constant.integer)
        if constant.untyped is None:
            raise GoError("the number is too large for an int")
        return self.fit(constant.untyped)


ANYTHING = Parameter(None, None, True)


def parameter_for(annotation: Any) -> Parameter:
    """The Go parameter that a Python annotation stands for."""
    if annotation is Any:
        return ANYTHING
    if annotation == dict[str, Any]:
        return Parameter(dict, type_of({}), True)
    nillable = NoneType in get_args(annotation)
    python_type = get_args(annotation)[0] if nillable else annotation
    return Parameter(python_type, getattr(python_type, "go_type", None) or type_of(python_type()), nillable)
