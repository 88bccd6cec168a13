"""Compiles a call of a function or method: checks its arguments, and pays for its work."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_list_length, check_text_length
from appsetctl.golang.utf8 import rejoin
from appsetctl.gotemplate.functions.registry import PASSING, Function
from appsetctl.gotemplate.nodes import Constant, Number, Operand, Span
from appsetctl.gotemplate.parameters import Parameter
from appsetctl.gotemplate.run import Context, Evaluator, Run, Stage

_STEPS_PER_CHARACTER_MADE = 0.05
_STEPS_PER_ITEM_MADE = 0.1


class Argument(NamedTuple):
    node: Operand
    evaluate: Evaluator


class Call(NamedTuple):
    span: Span
    arguments: Sequence[Argument]
    piped: bool  # The value before a `|` comes as one more argument.

    @property
    def argument_count(self) -> int:
        return len(self.arguments) + self.piped


def compile_call(context: Context, name: str, function: Function, call: Call) -> Stage:
    implementation, _, _, takes_run, cost = function
    try:
        parameters = _parameters(function, call.argument_count)
        constants = _constants(parameters, call.arguments)
    except GoError as error:
        return context.failing(call.span, f"{name}: {error}")
    varying: list[tuple[int, Evaluator | None, Parameter]] = [
        (index, argument.evaluate, parameters[index])
        for index, argument in enumerate(call.arguments)
        if not isinstance(argument.node, Constant | Number)
    ]
    if call.piped:
        varying.append((len(parameters) - 1, None, parameters[-1]))
    per_call, per_character, per_item = cost
    fixed_steps = per_call + per_character * sum(len(value) for value in constants if isinstance(value, str))
    makes_values = cost is not PASSING

    def stage(run: Run, dot: Any, piped: Any = None) -> Any:
        values, steps = constants.copy(), fixed_steps
        for index, evaluate, _ in varying:
            values[index] = evaluate(run, dot) if evaluate else piped
        try:
            for index, _, parameter in varying:
                value = values[index]
                if type(value) is not parameter.python_type:
                    value = values[index] = parameter.fit(value)
                if type(value) is str:
                    steps += len(value) * per_character
                elif per_item:
                    run.spend_on_walk(value, per_item, per_character)
            run.spend(steps)
            result = implementation(run, *values) if takes_run else implementation(*values)
        except GoError as error:
            raise context.error(call.span, f"{name}: {error}") from None
        return _accounted(run, result) if makes_values else result

    return stage


def _parameters(function: Function, count: int) -> list[Parameter]:
    wanted, rest = len(function.parameters), function.rest
    if count < wanted or (count > wanted and not rest):
        plural = "" if wanted == 1 else "s"
        raise GoError(f"takes {'at least ' if rest else ''}{wanted} argument{plural}, but got {count}")
    return [*function.parameters, *([rest] * (count - wanted) if rest else [])]


def _constants(parameters: list[Parameter], arguments: Sequence[Argument]) -> list[Any]:
    """The arguments that are known already, with None in the place of each other."""
    values: list[Any] = [None] * len(parameters)
    for index, (node, _) in enumerate(arguments):
        if isinstance(node, Constant | Number):
            values[index] = parameters[index].fit_constant(node)
    return values


def _accounted(run: Run, result: Any) -> Any:
    if type(result) is str:
        if len(result) > 100:
            check_text_length(len(result))
            run.spend(len(result) * _STEPS_PER_CHARACTER_MADE)
        return result if result.isascii() else rejoin(result)
    if isinstance(result, list | dict):
        check_list_length(len(result))
        run.spend(len(result) * _STEPS_PER_ITEM_MADE)
    return result
