"""The plan for a terminal or a CI log."""

from collections.abc import Iterable, Iterator

from appsetctl.model.plan import Plan
from appsetctl.report import wording
from appsetctl.report.edits import Edit
from appsetctl.report.entries import Entry, Fact, Section, entries_of
from appsetctl.report.groups import Group, grouped
from appsetctl.report.lines import Line, Span, render_lines
from appsetctl.report.problems import folded_lines
from appsetctl.report.terminal import Terminal

_MARKS = {
    "destroy": ("!!!", "bold white on red"),
    "delete": ("  -", "red"),
    "update": ("  ~", "yellow"),
    "create": ("  +", "green"),
}
_SECTION_MARKS = {Section.MOVE: ("  >", "magenta"), Section.WITHHELD: ("  =", "cyan")}
_SIGN_STYLES = {"+": "green", "-": "red", "~": "yellow", " ": "dim"}
_TONE_STYLES = {"danger": "bold red", "warning": "bold yellow", "changes": "bold", "calm": "bold green"}
_DETAIL_INDENT = 6
_WIDEST_ALIGNED = 48
_AFFECTED_SHOWN = 20


def render_text(plan: Plan, terminal: Terminal) -> str:
    sections = grouped(entries_of(plan))
    blocks = [
        [Line([(f"Compared {plan.compared}", "dim")])] if plan.compared else [],
        folded_lines(problem for problem in plan.problems if problem.severity == "error"),
        _notable_sets(plan),
        *(_section(section, groups) for section, groups in sections.items()),
        _affected(plan.affected),
        folded_lines((problem for problem in plan.problems if problem.severity != "error"), brief_notes=True),
        _policies(plan, terminal),
        _ending(plan),
    ]
    return "\n".join(filter(None, (render_lines(block, terminal) for block in blocks)))


def _title(text: str, number: int, style: str = "bold") -> Line:
    return Line([(text, style), (f" ({number:,})", "dim")])


def _notable_sets(plan: Plan) -> Iterator[Line]:
    for each in wording.notable_sets(plan):
        state = (f"ApplicationSet {each.name} is {each.status}", "bold red")
        yield Line([state, (f": {wording.SET_STATES[each.status]} ", ""), (f"({each.location})", "dim")])


def _section(section: Section, groups: list[Group]) -> Iterator[Line]:
    alarming = section in (Section.DESTROY, Section.RACE)
    yield _title(
        section.value, sum(len(group.members) for group in groups), "bold red" if alarming else "bold"
    )
    for group in groups:
        yield _headline(group)
        yield from _edits(group.edits, _DETAIL_INDENT)
        if len(group.members) > 1:
            yield from _members(group)
        yield from _facts(group.facts, _DETAIL_INDENT)


def _mark(group: Group) -> Span:
    return _SECTION_MARKS.get(group.section, _MARKS[group.kind])


def _headline(group: Group) -> Line:
    mark, style = _mark(group)
    verb, subject, rest = wording.headline(group.members[0], len(group.members))
    if group.destroys:
        lead = f"{mark} {verb}" if verb == "DESTROY" else f"{mark} DESTROY {verb}"
        return Line([(lead, style), (f" {subject}", "bold red"), (rest, "red")], hang=4)
    return Line([(f"{mark} {verb} ", style), (subject, "bold"), (rest, "")], hang=4)


def _members(group: Group) -> Iterator[Line]:
    listed = group.listed
    mark = _mark(group) if group.destroys else ("·", "dim")
    name_width = min(max(len(member.name) for member in listed), _WIDEST_ALIGNED)
    place_width = min(max(len(member.place) for member in listed), _WIDEST_ALIGNED)
    for member in listed:
        yield from _member(member, mark, name_width, place_width)
    if more := len(group.members) - len(listed):
        yield Line([(f"… and {more:,} more (-o json lists all)", "dim")], _DETAIL_INDENT)


def _member(member: Entry, mark: Span, name_width: int, place_width: int) -> Iterator[Line]:
    name = (f" {member.name:<{name_width}}  ", "bold")
    place = f"{member.place:<{place_width}}  " if member.origin else member.place
    yield Line([mark, name, (place, ""), (member.origin, "dim")], _DETAIL_INDENT, hang=4)
    yield from _edits(member.edits, _DETAIL_INDENT + 4)
    yield from _facts(member.remarks, _DETAIL_INDENT + 4)


def _edits(edits: Iterable[Edit], indent: int) -> Iterator[Line]:
    for edit in edits:
        arrow = " → " if edit.before is not None and edit.after is not None else ""
        values = [(edit.before or "", "red"), (arrow, ""), (edit.after or "", "green")]
        yield Line([(edit.sign, _SIGN_STYLES[edit.sign]), (f" {edit.path}: ", ""), *values], indent, hang=4)
        for sign, text in edit.lines:
            yield Line([(f"{sign} {text}", _SIGN_STYLES[sign])], indent + 4, hang=4)


def _facts(facts: Iterable[Fact], indent: int) -> Iterator[Line]:
    for label, text in wording.joined(facts):
        yield Line([(f"{label}: ", "dim"), (text, "")], indent)


def _affected(names: tuple[str, ...]) -> Iterator[Line]:
    if names:
        yield _title(wording.AFFECTED_TITLE, len(names))
        more = len(names) - _AFFECTED_SHOWN
        rest = f" … and {more:,} more" if more > 0 else ""
        yield Line([(", ".join(names[:_AFFECTED_SHOWN]), ""), (rest, "dim")], indent=4, hang=0)


def _policies(plan: Plan, terminal: Terminal) -> Iterator[Line]:
    rows = wording.policy_rows(plan)
    if not rows:
        return
    header = f"{'Under policy':<15}  create  update  delete  with workloads"
    if terminal.width is not None and terminal.width < len(header):
        yield Line([(wording.POLICIES_TITLE, "bold")])
        for policy, (create, update, delete, destroy), in_force in rows:
            text = f"{create:,} create, {update:,} update, {delete:,} delete, {destroy:,} with workloads"
            yield Line([(f"{policy}: {text}", ""), (in_force and f" ← {in_force}", "dim")], indent=2)
        return
    yield Line([(header, "bold")])
    for policy, (create, update, delete, destroy), in_force in rows:
        cells = f"{policy:<13}{create:>8,}{update:>8,}{delete:>8,}{destroy:>16,}"
        yield Line([(cells, "" if in_force else "dim"), (in_force and f"  ← {in_force}", "dim")], indent=2)


def _ending(plan: Plan) -> Iterator[Line]:
    if plan.failures:
        yield Line([(wording.failure_line(plan), "red")])
    yield Line([(wording.counts_line(plan), _TONE_STYLES[wording.verdict(plan).tone])])
