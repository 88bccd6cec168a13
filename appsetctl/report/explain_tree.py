"""The generator tree as text."""

from collections.abc import Iterator, Sequence

from appsetctl.model.explanation import Branch, Passage
from appsetctl.report.explain_parts import Remarked, columns, cut, folded, generator_spans, literal, more
from appsetctl.report.lines import Line
from appsetctl.report.wording import counted

_MOST_SETS = 6
_MOST_DROPPED = 3
_LONGEST_PREVIEW = 90


def tree_lines(branches: Sequence[Branch], indent: int = 2) -> Iterator[Line]:
    for branch in branches:
        style = {"ran": "bold", "failed": "red", "not run": "yellow"}[branch.state]
        yield Line([*generator_spans(branch.generator), (": ", ""), (_flow(branch), style)], indent)
        yield from tree_lines(branch.children, indent + 2)
        if branch.children and branch.passages:
            yield Line([(f"out of the {branch.generator.kind}:", "cyan")], indent + 2)
        yield from _passages(branch, indent + (4 if branch.children else 2))


def _flow(branch: Branch) -> str:
    if branch.state != "ran":
        return f"{branch.state}: {cut(branch.reason or '')}"
    parts = [f"{len(branch.passages):,} out"]
    if branch.children:
        parts.insert(0, " and ".join(f"{child.selected:,}" for child in branch.children) + " in")
    if branch.runs > 1:
        parts[-1] += f" over {counted(branch.runs, 'run')}"
    if branch.selected < len(branch.passages):
        parts.append(f"{branch.selected:,} past the selector")
    return ", ".join(parts)


def _passages(branch: Branch, indent: int) -> Iterator[Line]:
    """What a matrix's second generator repeats in each run is listed once. Failures come first."""
    passages = branch.passages
    if branch.runs > 1:
        passages = tuple({(p.subject, p.dropped, repr(p.parameters)): p for p in passages}.values())
    going_on = sorted((each for each in passages if not each.dropped), key=lambda each: not each.error)
    shown, hidden = folded(going_on, _MOST_SETS)
    yield from columns([_going_on(each, bool(branch.children)) for each in shown], indent)
    yield from more(hidden, indent)
    shown, hidden = folded([each for each in passages if each.dropped], _MOST_DROPPED)
    dropped = [
        Remarked([("- ", "yellow"), (p.subject, "")], f"dropped: {p.dropped}", "yellow") for p in shown
    ]
    yield from columns(dropped, indent)
    yield from more(hidden, indent, "dropped")


def _going_on(passage: Passage, is_combined: bool) -> Remarked:
    spans = [("· ", "dim"), (passage.subject, "")]
    if passage.error:
        return Remarked(spans, "→ the template fails", "red")
    if passage.application is not None:
        return Remarked(spans, f"→ {passage.application or '(no name)'}", "green")
    if is_combined:
        return Remarked(spans)
    preview = " ".join(f"{key}={literal(value)}" for key, value in passage.parameters.items())
    return Remarked(spans, cut(preview, _LONGEST_PREVIEW))
