"""Compiles text, actions and blocks to closures that write the output."""

from collections.abc import Callable, Iterable
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.fmt import format_value
from appsetctl.golang.limits import check_depth
from appsetctl.golang.utf8 import in_byte_order
from appsetctl.golang.values import is_integer, type_of
from appsetctl.gotemplate.expressions import compile_pipeline
from appsetctl.gotemplate.functions.registry import ORDINARY
from appsetctl.gotemplate.nodes import Action, Body, Choice, Definition, Invocation, Jump, Node, Range
from appsetctl.gotemplate.run import NULL, Binding, Context, Run

# Takes the run and the dot. Returns "break" or "continue" to the range around it, or else None.
Statement = Callable[[Run, Any], str | None]

_STEPS_PER_TOKEN = 0.5


class Compiler:
    def __init__(self, context: Context, definitions: dict[str, Definition]) -> None:
        self.context = context
        self.definitions = definitions
        self.templates: dict[str, Statement] = {}
        self.templates.update({name: self._body(definition.body) for name, definition in definitions.items()})

    def _body(self, body: Body) -> Statement:
        statements = [self._statement(node) for node in body]
        if len(statements) == 1:
            return statements[0]

        def execute(run: Run, dot: Any) -> str | None:
            for statement in statements:
                if jump := statement(run, dot):
                    return jump
            return None

        return execute

    def _statement(self, node: Node) -> Statement:
        if isinstance(node, str):
            return lambda run, dot: run.output.append(node)
        if isinstance(node, Action):
            return self._action(node)
        if isinstance(node, Jump):
            return lambda run, dot: node.keyword
        if isinstance(node, Choice):
            return self._choice(node)
        return self._range(node) if isinstance(node, Range) else self._invocation(node)

    def _action(self, node: Action) -> Statement:
        evaluate = compile_pipeline(self.context, node.pipeline)

        def write(run: Run, dot: Any) -> None:
            value = evaluate(run, dot)
            run.output.append(value if type(value) is str else _printed(run, value))

        def declare(run: Run, dot: Any) -> None:
            evaluate(run, dot)

        return declare if node.pipeline.variables else write

    def _choice(self, node: Choice) -> Statement:
        moves_dot = node.keyword == "with"
        branches = [
            (
                compile_pipeline(self.context, condition, moves_dot or bool(condition.variables)),
                self._body(body),
            )
            for condition, body in node.branches
        ]
        otherwise = self._body(node.otherwise)

        def execute(run: Run, dot: Any) -> str | None:
            outer = run.variables
            for evaluate, body in branches:
                if value := evaluate(run, dot):
                    jump = body(run, value if moves_dot else dot)
                    break
            else:
                jump = otherwise(run, dot)
            run.variables = outer
            return jump

        return execute

    def _range(self, node: Range) -> Statement:
        evaluate = compile_pipeline(self.context, node.pipeline)
        body, otherwise = self._body(node.body), self._body(node.otherwise)
        names, steps = node.pipeline.variables, 1 + node.size * _STEPS_PER_TOKEN

        def execute(run: Run, dot: Any) -> str | None:
            outer = run.variables
            subject = evaluate(run, dot)
            try:
                entries = _entries(run, subject, len(names))
            except GoError as error:
                raise self.context.error(node.pipeline.span, error) from None
            inner, ran = run.variables, False
            bindings = _loop_variables(run, names, node.pipeline.assigns)
            for key, element in entries:
                run.spend(steps)
                ran, element = True, NULL if element is None else element
                if bindings:
                    bindings[0].value = key
                    bindings[-1].value = element
                jump = body(run, element)
                run.variables = inner
                if jump == "break":
                    break
            jump = None if ran else otherwise(run, dot)
            run.variables = outer
            # A `break` in the else part ends this range, not the one around it (templates/scopes-and-jumps).
            return None if jump == "break" else jump

        return execute

    def _invocation(self, node: Invocation) -> Statement:
        if node.name not in self.definitions:
            return self.context.failing(node.span, f'no template is named "{node.name}"')
        evaluate = compile_pipeline(self.context, node.pipeline) if node.pipeline else None
        steps = 2 + self.definitions[node.name].size * _STEPS_PER_TOKEN

        def execute(run: Run, dot: Any) -> None:
            data = evaluate(run, dot) if evaluate else None
            outer, run.variables = run.variables, Binding("$", data, None)
            run.depth += 1
            check_depth(run.depth, "calls of templates")
            run.spend(steps)
            self.templates[node.name](run, data)
            run.depth -= 1
            run.variables = outer

        return execute


def _printed(run: Run, value: Any) -> str:
    if value is None:
        return "<no value>"
    run.spend(ORDINARY.call)
    run.spend_on_walk(value, ORDINARY.item, ORDINARY.character)
    return format_value(value)


def _entries(run: Run, subject: Any, variable_count: int) -> Iterable[tuple[Any, Any]]:
    if isinstance(subject, list):
        return enumerate(subject)
    if isinstance(subject, dict):
        run.spend(len(subject) / 2)
        return [(key, subject[key]) for key in in_byte_order(subject)]
    if subject is None:
        return ()
    if not is_integer(subject):
        hint = " (convert it with `int`)" if isinstance(subject, float) else ""
        raise GoError(f"cannot range over a value of type {type_of(subject)}{hint}")
    if variable_count > 1:
        raise GoError("a range over a number has only one variable")
    return ((None, type(subject)(number)) for number in range(subject))


def _loop_variables(run: Run, names: tuple[str, ...], assigns: bool) -> list[Binding]:
    """The variable for the key, if there is one, then that for the element."""
    if assigns or len(names) < 2:
        return [run.binding(name) for name in names]
    assert run.variables.outer  # The two were declared last, and may share a name.
    return [run.variables.outer, run.variables]
