"""The plan as a pull-request comment."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto

from appsetctl.model.plan import Plan
from appsetctl.model.problem import Problem
from appsetctl.report import wording
from appsetctl.report.edits import Edit
from appsetctl.report.entries import Fact, Section, entries_of
from appsetctl.report.escaping import without_leading_commands
from appsetctl.report.groups import Group, grouped
from appsetctl.report.markdown import Block, Piece, code, fenced, fit, prose
from appsetctl.report.problems import fold

# GitHub refuses a comment of over 65,536 characters. The rest is left for whoever posts it.
LIMIT = 64_000

_CUT_NOTICE = "**This report was cut to fit a comment.** `-o html` and `-o json` have all of it."
_ICONS = {"danger": "🛑", "warning": "⚠️", "changes": "📝", "calm": "✅"}
_AFFECTED_SHOWN = 100


class Rank(IntEnum):
    """What is cut last comes first."""

    DESTROYED_NAME = auto()
    DELETED_NAME = auto()
    DELETION_DETAIL = auto()
    ERROR = auto()
    HEADLINE = auto()
    DETAIL = auto()


def render_markdown(plan: Plan) -> str:
    verdict = wording.verdict(plan)
    errors = [problem for problem in plan.problems if problem.severity == "error"]
    others = [problem for problem in plan.problems if problem.severity != "error"]
    blocks = [
        Block(f"## {_ICONS[verdict.tone]} {verdict.text}\n\n{wording.counts_line(plan)}"),
        *([Block(f"**{prose(wording.failure_line(plan))}**")] if plan.failures else []),
        *_open("Errors", len(errors), _problems(errors, Rank.ERROR)),
        *_open("ApplicationSets to look at", len(wording.notable_sets(plan)), _notable_sets(plan)),
        *(block for item in grouped(entries_of(plan)).items() for block in _section(*item)),
        *_folded(f"{wording.AFFECTED_TITLE} ({len(plan.affected):,})", _affected(plan.affected)),
        *_folded(f"Warnings and notes ({len(others):,})", _problems(others, Rank.HEADLINE)),
        *_folded(wording.POLICIES_TITLE, _policies(plan)),
        Block(f"<sub>appsetctl compared {prose(plan.compared)}.</sub>"),
    ]
    return without_leading_commands(fit(blocks, LIMIT, _CUT_NOTICE))


def _open(title: str, number: int, pieces: Iterable[Piece]) -> list[Block]:
    return [Block(f"### {title} ({number:,})\n", list(pieces))] if number else []


def _folded(summary: str, pieces: Iterable[Piece]) -> list[Block]:
    content = list(pieces)
    return [Block(f"<details><summary>{summary}</summary>\n", content, "\n\n</details>")] if content else []


def _problems(problems: list[Problem], rank: Rank) -> Iterator[Piece]:
    for folded in fold(problems):
        for problem in folded.shown:
            first, *others = problem.message.rstrip("\n").split("\n")
            place = f" {code(str(problem.location))}:" if problem.location else ""
            text = f"\n- **{problem.severity}** {code(problem.code)}{place} {prose(first)}"
            yield Piece(rank, text + (fenced(others, "  ") if others else ""))
            if problem.fix:
                first, *others = problem.fix.rstrip("\n").split("\n")
                yield Piece(rank, f"\n  - fix: {prose(first)}" + (fenced(others, "    ") if others else ""))
        if folded.more:
            yield Piece(rank, f"\n- {prose(folded.remainder)}")


def _notable_sets(plan: Plan) -> Iterator[Piece]:
    for each in wording.notable_sets(plan):
        state = f"is **{each.status}**: {wording.SET_STATES[each.status]}"
        yield Piece(Rank.ERROR, f"\n- {code(each.name)} {state} ({code(str(each.location))})")


def _section(section: Section, groups: list[Group]) -> list[Block]:
    number = sum(len(group.members) for group in groups)
    pieces = (piece for group in groups for piece in _group(group))
    if section is not Section.DRIFT and groups[0].deletes:
        return _open(section.value, number, pieces)
    return _folded(f"{section.value} ({number:,})", pieces)


def _group(group: Group) -> Iterator[Piece]:
    rank, detail = Rank.HEADLINE, Rank.DETAIL
    if group.deletes:
        rank, detail = Rank.DESTROYED_NAME if group.destroys else Rank.DELETED_NAME, Rank.DELETION_DETAIL
    several = len(group.members) > 1
    verb, subject, rest = wording.headline(group.members[0], len(group.members))
    icon = "🛑 " if group.destroys else ""
    yield Piece(rank, f"\n- {icon}**{prose(verb)}** {subject if several else code(subject)}{prose(rest)}")
    yield from _details(group.edits, group.facts, "  ", detail)
    if not several:
        return
    listed = group.listed
    for member in listed:
        yield Piece(rank if group.deletes else detail, f"\n  - {code(member.name)}")
        place, origin = member.place and f" ({member.place})", member.origin and f": {prose(member.origin)}"
        yield Piece(detail, prose(place) + origin)
        yield from _details(member.edits, member.remarks, "    ", detail)
    if more := len(group.members) - len(listed):
        yield Piece(detail, f"\n  - … and {more:,} more")


def _details(edits: Sequence[Edit], facts: Iterable[Fact], indent: str, rank: Rank) -> Iterator[Piece]:
    if edits:
        yield Piece(rank, fenced([line for edit in edits for line in _diff(edit)], indent, "diff"))
    for label, text in wording.joined(facts):
        yield Piece(rank, f"\n{indent}- {label}: {prose(text)}")


def _diff(edit: Edit) -> list[str]:
    if edit.lines:
        return [f"  {edit.path}:", *(f"{sign}     {text}" for sign, text in edit.lines)]
    values = (("-", edit.before), ("+", edit.after))
    return [f"{sign} {edit.path}: {value}" for sign, value in values if value is not None]


def _affected(names: tuple[str, ...]) -> Iterator[Piece]:
    yield from (Piece(Rank.DETAIL, f"\n- {code(name)}") for name in names[:_AFFECTED_SHOWN])
    if len(names) > _AFFECTED_SHOWN:
        yield Piece(Rank.DETAIL, f"\n- … and {len(names) - _AFFECTED_SHOWN:,} more")


def _policies(plan: Plan) -> Iterator[Piece]:
    if rows := wording.policy_rows(plan):
        table = ["| Policy | Create | Update | Delete | With workloads | |", "|---|--:|--:|--:|--:|---|"]
        for policy, counts, in_force in rows:
            # Renderers disagree on how to escape a bar in a table, so it is spelled out.
            cells = [code(policy), *(f"{n:,}" for n in counts), prose(in_force.replace("|", r"\x7c"))]
            table.append(f"| {' | '.join(cells)} |")
        yield Piece(Rank.HEADLINE, "\n" + "\n".join(table))
