"""The same change to many Applications, told once."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from appsetctl.report.edits import Edit
from appsetctl.report.entries import Entry, Fact, Kind, Section

_NAMES_SHOWN = 10


class Group(NamedTuple):
    """`facts` and `edits` hold for every member. Each member keeps only those that are its own."""

    members: list[Entry]
    facts: tuple[Fact, ...]
    edits: tuple[Edit, ...]

    @property
    def section(self) -> Section:
        return self.members[0].section

    @property
    def kind(self) -> Kind:
        return self.members[0].kind

    @property
    def deletes(self) -> bool:
        return self.members[0].deletes

    @property
    def destroys(self) -> bool:
        return self.deletes and self.kind == "destroy"

    @property
    def listed(self) -> list[Entry]:
        """The members to name: all that are deleted or have details of their own, and one of each set."""
        if self.deletes or len(self.members) <= _NAMES_SHOWN + 1:
            return self.members
        first_of_set = {member.change.application_set: member for member in reversed(self.members)}
        return [
            member
            for index, member in enumerate(self.members)
            if index < _NAMES_SHOWN
            or member.edits
            or member.remarks
            or member is first_of_set[member.change.application_set]
        ]


def grouped(entries: Iterable[Entry]) -> dict[Section, list[Group]]:
    """Updates of the same fields are split by their values where those repeat. The rest stay together."""
    alike: dict[Hashable, dict[tuple[Edit, ...], list[Entry]]] = {}
    for entry in entries:
        alike.setdefault(_likeness(entry), {}).setdefault(entry.edits, []).append(entry)
    sections: dict[Section, list[Group]] = {}
    for by_values in alike.values():
        repeated = [members for members in by_values.values() if len(members) > 1]
        others = [members[0] for members in by_values.values() if len(members) == 1]
        for members in filter(None, [*repeated, others]):
            sections.setdefault(members[0].section, []).append(_group(members))
    return sections


def _likeness(entry: Entry) -> Hashable:
    change = entry.change
    return (
        (entry.section, entry.kind, entry.move.kind if entry.move else None),
        (None if entry.kind == "update" else change.application_set, change.scope, change.stand_in),
        (change.held_back_by, change.adopted, change.rolling_step),
        tuple(edit.path for edit in entry.edits),
    )


def _group(members: list[Entry]) -> Group:
    first = members[0]
    facts = set(first.facts).intersection(*(member.facts for member in members))
    edits = set(first.edits).intersection(*(member.edits for member in members))
    if any(fact.label.startswith("safe step") for fact in set(first.facts) - facts):
        facts = {fact for fact in facts if not fact.label.startswith("safe step")}  # Steps stay together.
    return Group(
        [
            member._replace(
                facts=tuple(fact for fact in member.facts if fact not in facts),
                edits=tuple(edit for edit in member.edits if edit not in edits),
            )
            for member in members
        ],
        tuple(fact for fact in first.facts if fact in facts),
        tuple(edit for edit in first.edits if edit in edits),
    )
