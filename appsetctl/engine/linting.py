"""`lint`, and the findings that a change brings in."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from appsetctl.engine.expansion import Expansion, problem_of
from appsetctl.engine.generation import inventory_gaps, registry_of
from appsetctl.engine.project import Project, admit_in
from appsetctl.generators.dispatch import run_entry
from appsetctl.generators.walk import COMBINING, walk
from appsetctl.lint.catalog import rules
from appsetctl.lint.checking import Hit, check, folded, unknown_rule
from appsetctl.lint.novelty import brought_in
from appsetctl.lint.subject import Subject
from appsetctl.manifests.admission import Admission
from appsetctl.manifests.documents import read_documents, read_file
from appsetctl.model.errors import ArgoCDError, CannotPredict
from appsetctl.model.findings import Findings, LintedSet, RuleSummary
from appsetctl.model.outcome import ExitCode
from appsetctl.model.problem import Problem
from appsetctl.workspace.config import Config
from appsetctl.workspace.inventory import Found
from appsetctl.world.world import World

Admitted = tuple[Found, Admission]

# No overlay mends these: they are mistakes in the text itself.
_HOLD_BEFORE_A_BUILD = ("unknown-field", "unknown-generator", "duplicate-key", "unknown-rule")


def lint(project: Project, *, notes: bool = False) -> Findings:
    world, inventory = project.world, project.inventory
    subjects = _subjects(_selected(project), world)
    altered = {file for unbuilt in inventory.unbuilt for file in unbuilt.alters}
    hits = [Hit(problem) for problem in _about_the_input(project)]
    linted = []
    for subject in subjects:
        gaps = [
            replace(problem, severity="note") for problem in subject.problems if problem.code not in rules()
        ]
        found = list(check(subject, project.config.lint_ignore))
        is_altered = subject.path_in_tree in altered
        hits += [*(map(_before_a_build, found) if is_altered else found), *map(Hit, gaps)]
        name, location = subject.application_set.name, subject.application_set.location
        linted.append(LintedSet(name, location, not (is_altered or subject.lacks_data)))
    problems = folded(hits)
    serious = [problem for problem in problems if problem.severity != "note"]
    exit_code = ExitCode.FOUND if serious else ExitCode.DONE
    return Findings(
        application_sets=tuple(linted),
        problems=tuple(problems if notes else serious),
        hidden_notes=0 if notes else len(problems) - len(serious),
        rules=tuple(RuleSummary(rule.id, rule.severity, rule.summary) for rule in rules().values()),
        texts={subject.document.file: subject.document.text for subject in subjects},
        built_from={found.document.file: _entry_file(found) for found in inventory.sets if found.built_from},
        exit_code=ExitCode.NO_PREDICTION if inventory.unreadable else exit_code,
    )


def new_findings(
    before: Sequence[Admitted],
    after: Sequence[Admitted],
    base_world: World,
    head_world: World,
    config: Config,
) -> list[Problem]:
    """The warnings and errors of `after` that `before` did not have."""

    def serious(sets: Sequence[Admitted], world: World) -> list[Hit]:
        hits = (hit for subject in _subjects(sets, world) for hit in check(subject, config.lint_ignore))
        return [hit for hit in hits if hit.problem.severity != "note"]

    found = serious(after, head_world)
    if not found:
        return []
    earlier, later = ({admission.application_set.name for _, admission in side} for side in (before, after))
    return folded(brought_in(serious(before, base_world), found, earlier & later))


def _selected(project: Project) -> list[Admitted]:
    inventory = project.inventory
    sets = [found for found in inventory.sets if project.selects(found.document.name)]
    if not sets:
        raise project.nothing_found(inventory, [found.document.name for found in inventory.sets])
    return [(found, admit_in(project.world, found.document)) for found in sets]


def _subjects(sets: Iterable[Admitted], world: World) -> list[Subject]:
    registry = registry_of(world)
    subjects = []
    for found, admission in sets:
        expansion = Expansion(admission, world)
        problems = [*expansion.outcome().problems, *_try_unreached_generators(expansion)]
        lacks_data = any(isinstance(error, CannotPredict) for error in expansion.errors) or any(
            problem.code == "stand-in" for problem in problems
        )
        subjects.append(
            Subject(found, expansion.context, expansion.applications, problems, registry, lacks_data)
        )
    for subject in subjects:
        subject.peers = subjects
    return subjects


def _try_unreached_generators(expansion: Expansion) -> Iterator[Problem]:
    """One behind missing data, an error or an empty result can still run alone, unless it is interpolated."""
    if expansion.admission.errors or any(error.code == "limit" for error in expansion.errors):
        return
    context = expansion.context
    failed = [error.key_path or () for error in expansion.errors]
    reached = {run.path for run in context.runs}
    for node in walk(expansion.application_set):
        entry_path = node.path[:-1]
        has_failed = any(place[: len(entry_path)] == entry_path for place in failed)
        if not (node.kind in COMBINING or node.path in reached or has_failed or "{{" in str(node.entry)):
            try:
                run_entry(node.entry, entry_path, context)
            except ArgoCDError as error:
                yield problem_of(error, expansion.application_set)
            except CannotPredict:
                continue


def _about_the_input(project: Project) -> Iterator[Problem]:
    yield from project.world_problems(project.world)
    yield from (error.problem() for error in project.inventory.unreadable.values())
    gaps = inventory_gaps(project.inventory._replace(unreadable={}))
    yield from (replace(problem, severity="note") for problem in gaps)
    config = project.config
    for index, rule_id in enumerate(config.lint_ignore):
        if rule_id not in rules() and config.file:
            shown = project.shown(config.file)
            document = read_documents(read_file(config.file, shown), shown)[0]
            yield unknown_rule(rule_id, document.locate(("lint", "ignore", index)))


def _before_a_build(hit: Hit) -> Hit:
    problem = hit.problem
    if problem.severity == "note" or problem.code in _HOLD_BEFORE_A_BUILD:
        return hit
    message = f"{problem.message}; an overlay that was not built may change this"
    return hit._replace(problem=replace(problem, severity="note", message=message))


def _entry_file(found: Found) -> str:
    folder = found.document.file.rpartition(" (built")[0]
    return posixpath.normpath(posixpath.join(folder, posixpath.basename(found.path or "")))
