"""The sentences that all reports share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from appsetctl.model.outcome import ExitCode
from appsetctl.model.plan import Change, Counts, Plan, SetPlan
from appsetctl.report.edits import Edit
from appsetctl.report.entries import Entry, Fact, Section

Tone = Literal["danger", "warning", "changes", "calm"]

AFFECTED_TITLE = "Affected: the Application stays the same, its source files change"
POLICIES_TITLE = "What each policy would do"

SET_STATES = {
    "frozen": "Argo CD reports an error on it, and stops keeping its Applications up to date",
    "unknown": "there is no real prediction for its Applications",
    "deleted": "its manifest is gone, or no parent delivers it",
}


class Verdict(NamedTuple):
    tone: Tone
    text: str


class Headline(NamedTuple):
    """`DESTROY` `payments` `, with its workloads`: in parts, so that each report can style the name."""

    verb: str
    subject: str
    rest: str

    def __str__(self) -> str:
        return f"{self.verb} {self.subject}{self.rest}"


class PolicyRow(NamedTuple):
    policy: str
    counts: Counts
    in_force: str  # "" where no set has it.


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _its(number: int) -> str:
    return "its" if number == 1 else "their"


def headline(entry: Entry, number: int = 1) -> Headline:
    """What happens to `entry`, or to `number` Applications like it."""
    change = entry.change
    subject = entry.name if number == 1 else counted(number, "Application")
    withheld = entry.section is Section.WITHHELD
    rest = ""
    if entry.kind == "destroy" and not withheld:
        rest = f", with {_its(number)} workloads"
    elif entry.section is Section.MOVE:
        rest = f", keeping {_its(number)} workloads"
    elif entry.deletes:
        rest = f", but not {_its(number)} workloads"
    elif change.adopted and not withheld:
        rest = f", adopting {'it' if number == 1 else 'them'}"
    if number == 1 and entry.place:
        rest += f" ({entry.place})"
    action: str = change.action
    if entry.move and entry.section is Section.MOVE:
        action = "rename" if entry.move.kind == "rename" else "move"
    if withheld:
        verb = f"does not {change.action}"
    elif change.scope:
        verb = f"{action}s"
    else:
        verb = "DESTROY" if entry.kind == "destroy" else action
    return Headline(f"on {change.scope}: {verb}" if change.scope else verb, subject, rest)


def details(edits: Iterable[Edit], facts: Iterable[Fact]) -> Iterator[str]:
    for edit in edits:
        yield edit.heading
        yield from (f"{sign}     {text}" for sign, text in edit.lines)
    yield from (f"{label}: {text}" for label, text in joined(facts))


def joined(facts: Iterable[Fact]) -> list[Fact]:
    """The set and the file share a line."""
    lines: list[Fact] = []
    for fact in facts:
        if fact.label == "file" and lines and lines[-1].label == "set":
            lines[-1] = Fact("set", f"{lines[-1].text} ({fact.text})")
        else:
            lines.append(fact)
    return lines


def failure_line(plan: Plan) -> str:
    return f"Exit {int(plan.exit_code)}: {'; '.join(plan.failures)}" if plan.failures else ""


def notable_sets(plan: Plan) -> list[SetPlan]:
    return [each for status in SET_STATES for each in plan.application_sets if each.status == status]


def gaps(plan: Plan) -> str:
    """Why the plan is not the whole story. Empty if it is."""
    statuses = Counter(each.status for each in plan.application_sets)
    errors = sum(problem.severity == "error" for problem in plan.problems)
    reasons = [f"{counted(statuses[s], 'set')} {s}" for s in ("frozen", "unknown") if statuses[s]]
    if errors:
        reasons.append(counted(errors, "error"))
    if any(change.stand_in for change in (*plan.changes, *plan.withheld)):
        reasons.append("stand-ins used")
    return ", ".join(reasons) or ("" if plan.complete else "a part could not be predicted")


def _is_quiet(plan: Plan) -> bool:
    removes_a_set = any(each.status == "deleted" for each in plan.application_sets)
    return not (plan.changes or plan.withheld or plan.races or plan.failures or removes_a_set or gaps(plan))


def counts_line(plan: Plan) -> str:
    affected = f" ({len(plan.affected):,} with changed source files)" if plan.affected else ""
    if _is_quiet(plan):
        unreached = sum(each.status == "unaffected" for each in plan.application_sets)
        others = f", and {counted(unreached, 'set')} that the change does not reach" if unreached else ""
        return f"No changes: {counted(plan.unchanged, 'Application')} unchanged{affected}{others}."
    create, update, delete, destroy = plan.summary
    destroyed = f" ({destroy:,} with {_its(destroy)} workloads)" if destroy else ""
    parts = [
        f"{create:,} to create, {update:,} to update, {delete:,} to delete{destroyed}, "
        f"{plan.unchanged:,} unchanged{affected}"
    ]
    if drift := sum(change.drift for change in plan.changes):
        parts.append(f"{drift:,} of the changes {'is' if drift == 1 else 'are'} drift")
    if plan.races:
        parts.append(f"{len(plan.races):,} more may be deleted in a race")
    if plan.withheld:
        parts.append(f"{len(plan.withheld):,} held back")
    missing = gaps(plan)
    return f"{f'Incomplete plan ({missing})' if missing else 'Plan'}: {'; '.join(parts)}."


def verdict(plan: Plan) -> Verdict:
    """The worst thing in the plan, in a few words."""
    caused = [change for change in plan.changes if not change.drift]
    deletes = [change for change in caused if change.action == "delete"]
    if destroyed := [change for change in deletes if change.cascade]:
        return Verdict("danger", f"Deletes {_applications_and_workloads(destroyed)}")
    if at_risk := [change for change in plan.races if change.cascade]:
        return Verdict("danger", f"A race may delete {_applications_and_workloads(at_risk)}")
    if missing := gaps(plan):
        failed = plan.exit_code in (ExitCode.NO_PREDICTION, ExitCode.ARGOCD_ERROR)
        return Verdict("danger" if failed else "warning", f"Incomplete plan: {missing}")
    if deletes:
        return Verdict("warning", f"Deletes {counted(len(deletes), 'Application')}, but no workloads")
    if plan.races:
        return Verdict("warning", f"A race may delete {counted(len(plan.races), 'Application')}")
    if caused:
        return Verdict("changes", f"Changes {counted(len(caused), 'Application')}, and deletes none")
    if _is_quiet(plan):
        return Verdict("calm", "No changes")
    return Verdict("warning", "Only drift" if plan.changes else "No Application is written, but read on")


def _applications_and_workloads(changes: list[Change]) -> str:
    per_cluster = sum(change.scope is not None for change in changes)  # Each stands for any number.
    amounts = {"": len(changes) - per_cluster, " on each matching cluster": per_cluster}
    subjects = [counted(number, "Application") + where for where, number in amounts.items() if number]
    return f"{' and '.join(subjects)}, with {_its(len(changes))} workloads"


def policy_rows(plan: Plan) -> list[PolicyRow]:
    """Empty where no policy would change anything."""
    if not any(any(counts) for counts in plan.policies.values()):
        return []
    changed = {change.application_set for change in (*plan.changes, *plan.withheld)}
    sets = [each for each in plan.application_sets if each.name in changed] or plan.application_sets
    rows = []
    for policy, counts in plan.policies.items():
        holders = [each for each in sets if each.policy == policy]
        reasons = {each.policy_reason for each in holders}
        in_force = "in force" if holders else ""
        if 0 < len(holders) < len(sets):
            in_force += f" for {holders[0].name if len(holders) == 1 else counted(len(holders), 'set')}"
        if len(reasons) == 1:
            in_force += f": {reasons.pop()}"
        rows.append(PolicyRow(policy.value, counts, in_force))
    return rows
