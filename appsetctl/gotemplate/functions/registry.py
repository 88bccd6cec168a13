"""How a Python function becomes a template function. Its annotations are its Go signature."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from appsetctl.gotemplate.functions.catalog import FAMILY_OF
from appsetctl.gotemplate.parameters import Parameter, parameter_for
from appsetctl.gotemplate.run import Run

_Implementation = TypeVar("_Implementation", bound=Callable[..., Any])
_HAS_VARARGS = 0x04  # inspect.CO_VARARGS; that module is slow to import.


class Cost(NamedTuple):
    """Steps that are spent before a call, on the call and on its arguments."""

    call: float
    character: float
    item: float  # Zero if the function does not look into lists and maps.


PASSING = Cost(1, 0.001, 0)  # It only hands values on.
SHALLOW = Cost(2, 0.05, 0)
ORDINARY = Cost(3, 0.05, 2)
SLOW = Cost(30, 1, 4)  # It loops over characters in Python.


class Function(NamedTuple):
    implementation: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    rest: Parameter | None
    takes_run: bool
    cost: Cost


def describe(implementation: Callable[..., Any], cost: Cost, *, is_method: bool = False) -> Function:
    """A first parameter of type Run is handed the run. A method's receiver is left out."""
    code = implementation.__code__
    has_rest = bool(code.co_flags & _HAS_VARARGS)
    names = code.co_varnames[is_method : code.co_argcount + has_rest]
    annotations = [implementation.__annotations__[name] for name in names]
    takes_run = annotations[:1] == [Run]
    parameters = [parameter_for(annotation) for annotation in annotations[takes_run:]]
    rest = parameters.pop() if has_rest else None
    return Function(implementation, tuple(parameters), rest, takes_run, cost)


_registered: dict[str, tuple[Callable[..., Any], Cost]] = {}


def function(names: str, cost: Cost = ORDINARY) -> Callable[[_Implementation], _Implementation]:
    """Register a function under each of the names, which the catalog must list."""

    def register(implementation: _Implementation) -> _Implementation:
        _registered.update(dict.fromkeys(names.split(), (implementation, cost)))
        return implementation

    return register


def find_function(name: str) -> Function:
    if name not in _registered:
        import_module(f"{__package__}.{FAMILY_OF[name]}")
    return describe(*_registered[name])
