"""Compiles pipelines to closures."""

from collections.abc import Sequence
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.gotemplate.calls import Argument, Call, compile_call
from appsetctl.gotemplate.fields import compile_fields
from appsetctl.gotemplate.functions.catalog import SHORT_CIRCUITS
from appsetctl.gotemplate.functions.registry import find_function
from appsetctl.gotemplate.nodes import (
    Command,
    Constant,
    Dot,
    Fields,
    FunctionName,
    Number,
    Operand,
    Pipeline,
    Variable,
)
from appsetctl.gotemplate.run import NULL, Binding, Context, Evaluator, Run, Stage

# `keys` and `values` come in random order, which does not show once one of these has taken the list.
_BLIND_TO_ORDER = ("sortAlpha", "len", "empty", "has", "mustHas")
_KEEPING_ITEMS = ("uniq", "mustUniq", "compact", "mustCompact", "toStrings")


def compile_pipeline(context: Context, pipeline: Pipeline, order_shows: bool = True) -> Evaluator:
    stages = []
    for index, command in reversed(list(enumerate(pipeline.commands))):
        stages.append(_command(context, command, index > 0, order_shows))
        order_shows = _shows_order(command, order_shows)
    first, *later = reversed(stages)

    def evaluate(run: Run, dot: Any) -> Any:
        value = first(run, dot)
        for stage in later:
            value = stage(run, dot, None if value is NULL else value)
        return None if value is NULL else value

    def evaluate_and_bind(run: Run, dot: Any) -> Any:
        value = evaluate(run, dot)
        for name in pipeline.variables:
            if not pipeline.assigns:
                run.variables = Binding(name, value, run.variables)
                continue
            try:
                run.binding(name).value = value
            except GoError as error:
                raise context.error(pipeline.span, error) from None
        return value

    return evaluate_and_bind if pipeline.variables else evaluate


def _shows_order(command: Command, result_shows_order: bool) -> bool:
    """Whether the order of the command's last argument can reach the output."""
    if command.function_name in _KEEPING_ITEMS:
        return result_shows_order
    return command.function_name not in _BLIND_TO_ORDER


def _command(context: Context, command: Command, piped: bool, order_shows: bool) -> Stage:
    head = command.head
    last = None if piped or not command.arguments else command.arguments[-1]
    arguments = [
        Argument(node, _operand(context, node, node is not last or _shows_order(command, order_shows)))
        for node in command.arguments
    ]
    call = Call(command.span, arguments, piped)
    if isinstance(head, FunctionName):
        return _function(context, head.name, call, order_shows)
    if isinstance(head, Fields):
        return _fields(context, head, call)
    if call.argument_count:
        return context.failing(head.span, "this is not a function, but is given arguments")
    if isinstance(head, Constant) and head.value is None:
        return context.failing(head.span, "nil can only be an argument")
    return _operand(context, head, order_shows)


def _operand(context: Context, node: Operand, order_shows: bool = True) -> Evaluator:
    if isinstance(node, Fields):
        return _fields(context, node, Call(node.span, (), False))
    if isinstance(node, Dot):
        return lambda run, dot: dot
    if isinstance(node, Variable):
        return _variable(context, node)
    if isinstance(node, Pipeline):
        return compile_pipeline(context, node, order_shows or bool(node.variables))
    if isinstance(node, FunctionName):
        stage = _function(context, node.name, Call(node.span, (), False), order_shows)
        return lambda run, dot: NULL if (result := stage(run, dot)) is None else result
    if isinstance(node, Number) and node.untyped is None:
        return context.failing(node.span, "the number is too large for an int")
    value = node.untyped if isinstance(node, Number) else node.value
    return lambda run, dot: value


def _fields(context: Context, node: Fields, call: Call) -> Stage:
    receiver = None if isinstance(node.receiver, Dot) else _operand(context, node.receiver)
    return compile_fields(context, receiver, node.names, call)


def _variable(context: Context, node: Variable) -> Evaluator:
    def evaluate(run: Run, dot: Any) -> Any:
        try:
            return run.binding(node.name).value
        except GoError as error:
            raise context.error(node.span, error) from None

    return evaluate


def _function(context: Context, name: str, call: Call, order_shows: bool) -> Stage:
    if name in SHORT_CIRCUITS:
        if not call.argument_count:
            return context.failing(call.span, f"{name}: takes at least 1 argument, but got 0")
        return _short_circuit(name == "or", call.arguments, call.piped)
    stage = compile_call(context, name, find_function(name), call)
    if name not in ("keys", "values") or not order_shows:
        return stage

    def noticing(run: Run, dot: Any, piped: Any = None) -> Any:
        items = stage(run, dot, piped)
        if len(items) > 1:
            run.notice(name)
        return items

    return noticing


def _short_circuit(stop_at: bool, arguments: Sequence[Argument], is_piped: bool) -> Stage:
    def stage(run: Run, dot: Any, piped: Any = None) -> Any:
        value = None
        for _, evaluate in arguments:
            value = evaluate(run, dot)
            if (value is not NULL and bool(value)) is stop_at:
                return value
        return piped if is_piped else value

    return stage
