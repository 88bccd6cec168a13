"""The parsed form of a template."""

from typing import Any, NamedTuple, TypeAlias


class Span(NamedTuple):
    start: int
    end: int


class Constant(NamedTuple):
    """A string, a boolean or `nil`."""

    span: Span
    value: Any


class Number(NamedTuple):
    """An untyped constant: each form is None if the number cannot take it."""

    span: Span
    untyped: int | float | complex | None  # Where any type will do.
    integer: int | None
    real: float | None


class Dot(NamedTuple):
    span: Span


class Variable(NamedTuple):
    span: Span
    name: str


class FunctionName(NamedTuple):
    span: Span
    name: str


class Fields(NamedTuple):
    """`.a.b`, `$x.a.b` or `(pipeline).a.b`"""

    span: Span
    receiver: "Operand"
    names: tuple[str, ...]


class Command(NamedTuple):
    span: Span
    head: "Operand"
    arguments: "tuple[Operand, ...]"

    @property
    def function_name(self) -> str | None:
        return self.head.name if isinstance(self.head, FunctionName) else None


class Pipeline(NamedTuple):
    span: Span
    commands: tuple[Command, ...]
    variables: tuple[str, ...]
    assigns: bool  # `=`, not `:=`


class Action(NamedTuple):
    pipeline: Pipeline


class Choice(NamedTuple):
    """`if` or `with`, with a branch for it and for each `else if` or `else with`."""

    keyword: str
    branches: "tuple[tuple[Pipeline, Body], ...]"
    otherwise: "Body"


class Range(NamedTuple):
    pipeline: Pipeline
    body: "Body"
    otherwise: "Body"
    size: int  # The tokens in the body: what one turn costs.


class Jump(NamedTuple):
    keyword: str  # break or continue


class Invocation(NamedTuple):
    """`template` or `block`"""

    span: Span
    name: str
    pipeline: Pipeline | None


class Definition(NamedTuple):
    body: "Body"
    size: int


Operand: TypeAlias = Constant | Number | Dot | Variable | FunctionName | Fields | Pipeline
Node: TypeAlias = str | Action | Choice | Range | Jump | Invocation
Body: TypeAlias = tuple[Node, ...]
