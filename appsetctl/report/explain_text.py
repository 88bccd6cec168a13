"""`explain` for people. Long lists are folded; the JSON has them whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from appsetctl.model.explanation import (
    ApplicationExplanation,
    Deletion,
    Explanation,
    Field,
    Parameter,
    SetExplanation,
)
from appsetctl.model.policy import Policy
from appsetctl.report.explain_parts import (
    STATES,
    Remarked,
    columns,
    cut,
    folded,
    generator_spans,
    heading,
    key_name,
    literal,
    more,
)
from appsetctl.report.explain_questions import evaluation_lines, why_not_lines
from appsetctl.report.explain_tree import tree_lines
from appsetctl.report.lines import Line, render_lines
from appsetctl.report.terminal import Terminal
from appsetctl.report.wording import counted

_MOST_UNREAD = 12  # Parameters of one origin that no template names.
_MOST_FIELDS = 150
_MOST_TEXT_LINES = 8
_SAME_FOR_ALL = (("apiVersion",), ("kind",), ("metadata", "ownerReferences"))


def explanation_text(explanation: Explanation, terminal: Terminal) -> str:
    # An Application of the set's own name lists its parameters, so the set need not.
    blocks = [_set(each, with_sample=not explanation.applications) for each in explanation.sets]
    blocks += map(_application, explanation.applications)
    blocks += map(why_not_lines, explanation.why_not or ())
    if explanation.evaluations is not None:
        blocks.append(evaluation_lines(explanation.evaluations))
    return "\n".join(render_lines(block, terminal) for block in blocks)


def _set(explained: SetExplanation, *, with_sample: bool) -> Iterator[Line]:
    owner = explained.application_set
    yield Line([("ApplicationSet ", ""), (owner.name, "bold"), (f"  {owner.location}", "dim")])
    if explained.status in STATES:
        yield Line([(STATES[explained.status], "red")], 2)
    else:
        yield Line([(f"generates {counted(len(explained.applications), 'Application')}", "")], 2)
    yield from heading("Generators")
    yield from tree_lines(explained.generators) if explained.generators else [Line([("none", "")], 2)]
    if explained.parameters and with_sample:
        yield from heading(f"Parameters of {explained.sample}")
        yield from _parameters(explained.parameters)
    yield from _deletion(explained.deletion, of_set=True)


def _application(explained: ApplicationExplanation) -> Iterator[Line]:
    owner = explained.application_set
    place = (f"  {owner.location}", "dim")
    yield Line(
        [("Application ", ""), (explained.name, "bold"), (f", of ApplicationSet {owner.name}", ""), place]
    )
    if explained.status in STATES:
        yield Line([(STATES[explained.status], "red")], 2)
    if explained.stand_in:
        yield Line([("it is made from a stand-in, and not from real data", "yellow")], 2)
    yield from (Line([(note, "yellow")], 2) for note in explained.notes)
    yield from heading("Generators")
    for step in explained.way:
        found = [(" → ", "dim"), (step.subject, "bold")] if step.subject else []
        yield Line([*generator_spans(step.generator), *found], 2 + 2 * step.depth)
    if explained.parameters:
        yield from heading("Parameters")
        yield from _parameters(explained.parameters)
    yield from heading("Fields")
    yield from _fields([field for field in explained.fields if field.path not in _SAME_FOR_ALL])
    if explained.omitted:
        yield from heading("Written, but not in the Application")
        yield from _fields(explained.omitted)
    yield from _deletion(explained.deletion, of_set=False)


def _parameters(parameters: Sequence[Parameter]) -> Iterator[Line]:
    by_origin = defaultdict(list)
    for parameter in parameters:
        by_origin[parameter.origin].append(parameter)
    for origin, group in by_origin.items():
        yield Line([(f"from {origin}", "cyan")], 2)
        unread, hidden = folded([each for each in group if not (each.read or each.overrides)], _MOST_UNREAD)
        shown, beyond = folded([p for p in group if p.read or p.overrides or p in unread], _MOST_FIELDS)
        yield from columns(list(map(_parameter, shown)), 4)
        yield from more(hidden + beyond, 4, "" if beyond else "that no template names")


def _parameter(parameter: Parameter) -> Remarked:
    remarks = [f"line {parameter.location.line}"] if parameter.location else []
    remarks += [f"over {literal(value)} from {origin}" for origin, value in parameter.overrides]
    return Remarked(
        [(f"{key_name(parameter.path)}: ", ""), (literal(parameter.value), "green")], ", ".join(remarks)
    )


def _fields(fields: Sequence[Field]) -> Iterator[Line]:
    shown, hidden = folded(fields, _MOST_FIELDS)
    for field, line in zip(shown, columns(list(map(_field, shown)), 2), strict=True):
        yield line
        if _is_block(field.value):
            texts, further = folded(field.value.rstrip("\n").split("\n"), _MOST_TEXT_LINES)
            yield from (Line([(cut(text), "green")], 6) for text in texts)
            yield from more(further, 6, "lines")
    yield from more(hidden, 2, "fields")


def _is_block(value: object) -> bool:
    return isinstance(value, str) and "\n" in value.rstrip("\n")


def _field(field: Field) -> Remarked:
    remark: str = field.maker
    if field.location:
        remark += f" line {field.location.line}"
    if field.template and not _is_block(field.template):
        remark += f": {cut(field.template.strip(), 100)}"
    if field.note:
        remark += f" ({field.note})"
    value = "|" if _is_block(field.value) else literal(field.value)
    return Remarked([(f"{key_name(field.path)}: ", ""), (value, "green")], remark)


def _deletion(deletion: Deletion, *, of_set: bool) -> Iterator[Line]:
    yield from heading("Deletion")
    yield Line([("policy ", ""), (deletion.policy, "bold"), (f": {deletion.policy_reason}", "")], 2)
    if not deletion.policy_is_known and deletion.policy != Policy.SYNC:
        doubt = "any policy on the controller overrules it, and none was given (see --policy)"
        yield Line([(doubt, "yellow")], 4)
    if not deletion.applications:
        return
    cost = (_cost(deletion, of_set), "bold red" if deletion.cascading else "")
    dropped = "if the generators yield nothing: " if of_set else "if the generators drop it: "
    if deletion.held_back_by:
        yield Line([(dropped, ""), (f"nothing is deleted ({deletion.held_back_by})", "green")], 2)
    else:
        yield Line([(dropped, ""), cost], 2)
    yield Line([("if the set is deleted, under any policy: ", ""), cost], 2)
    if deletion.outlives_set:
        yield Line(
            [(f"but if it is deleted in the background, as kubectl does, {deletion.outlives_set}", "")], 4
        )
    yield from (Line([(note, "dim")], 2) for note in deletion.notes)


def _cost(deletion: Deletion, of_set: bool) -> str:
    number, cascading = deletion.applications, deletion.cascading
    subject = counted(number, "Application") if of_set else "it"
    verb, their = ("is", "its") if number == 1 else ("are", "their")
    if not cascading:
        return f"{subject} {verb} deleted, but not {their} workloads"
    return (
        f"{subject} {verb} deleted, {'' if cascading == number else f'{cascading:,} '}with {their} workloads"
    )
