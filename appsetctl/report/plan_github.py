"""The plan as GitHub Actions annotations, each on the line that causes it."""

from appsetctl.model.plan import Plan
from appsetctl.report import wording
from appsetctl.report.annotations import annotation, render_annotations
from appsetctl.report.entries import Section, entries_of
from appsetctl.report.groups import Group, grouped


def render_github(plan: Plan) -> str:
    """GitHub keeps ten annotations of each level from a step, so the worst come first, and in groups."""
    verdict = wording.verdict(plan)
    sections = grouped(entries_of(plan))
    return "".join(
        [
            annotation("notice", f"appsetctl: {verdict.text}", [*plan.failures, wording.counts_line(plan)]),
            *map(_of_group, sections.pop(Section.DESTROY, [])),
            render_annotations(plan.problems),
            *(_of_group(group) for groups in sections.values() for group in groups),
        ]
    )


def _level(group: Group) -> str:
    if group.section in (Section.DESTROY, Section.RACE) and group.kind == "destroy":
        return "error"
    return "warning" if group.deletes and group.section is not Section.DRIFT else "notice"


def _of_group(group: Group) -> str:
    first, listed = group.members[0], group.listed
    lines = [str(wording.headline(first, len(group.members))), *wording.details(group.edits, group.facts)]
    if len(group.members) > 1:
        for member in listed:
            lines.append(f"{member.name} ({member.place})" if member.place else member.name)
            lines += (f"    {line}" for line in wording.details(member.edits, member.facts))
    if more := len(group.members) - len(listed):
        lines.append(f"… and {more:,} more")
    return annotation(_level(group), group.section.value, lines, first.change.location)
