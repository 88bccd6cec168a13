"""Compiles `.a.b.c`: keys of maps, and the fields and methods of other values."""

from typing import Any

from appsetctl.golang.values import RawJson, Stringer, Struct, type_of, zero_element
from appsetctl.gotemplate.calls import Call, compile_call
from appsetctl.gotemplate.run import NULL, Context, Evaluator, Run, Stage


def compile_fields(context: Context, receiver: Evaluator | None, names: tuple[str, ...], call: Call) -> Stage:
    """`receiver` is None for the dot. The arguments in `call` go to the last name."""
    bare = Call(call.span, (), False)
    steps = [(name, bare) for name in names[:-1]] + [(names[-1], call)]

    def read(run: Run, dot: Any, piped: Any = None) -> Any:
        value = receiver(run, dot) if receiver else dot
        for name, its_call in steps:
            found = value.get(name) if isinstance(value, dict) else None
            if found is None or (its_call is call and has_arguments):
                found = _member(context, value, name, its_call)(run, dot, piped)
            value = found
        return value

    has_arguments = call.argument_count > 0
    return read


def _member(context: Context, receiver: Any, name: str, call: Call) -> Stage:
    """Everything but a plain key that is there."""
    if isinstance(receiver, Struct | Stringer):
        from appsetctl.gotemplate.methods import find_method

        if method := find_method(receiver, name):
            return compile_call(context, name, method, call)
    value = _field(context, receiver, name, call)
    return lambda *_: value


def _field(context: Context, receiver: Any, name: str, call: Call) -> Any:
    if receiver is None and context.missing_key != "error":
        return None
    if receiver is None or receiver is NULL:
        raise context.error(call.span, f'cannot read "{name}" of a value that is null or missing')
    members = receiver.fields() if isinstance(receiver, RawJson) and name == "Raw" else receiver
    if not isinstance(members, dict):
        raise context.error(call.span, f'cannot read "{name}" of a value of type {type_of(receiver)}')
    if call.argument_count:
        raise context.error(call.span, f'"{name}" is not a function, but is given arguments')
    if name not in members and context.missing_key == "error":
        raise context.error(call.span, f'map has no entry for key "{name}"')
    if name not in members and context.missing_key == "invalid":
        return None
    value = members.get(name, zero_element(members))
    return NULL if value is None else value
