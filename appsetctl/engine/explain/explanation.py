"""`explain`: an Application or a set, by its name."""

from collections.abc import Iterator

from appsetctl.engine.bounds import bounded_run
from appsetctl.engine.explain.deletion import deletion_of
from appsetctl.engine.explain.evaluation import evaluate
from appsetctl.engine.explain.fields import FieldSources
from appsetctl.engine.explain.lookup import find
from appsetctl.engine.explain.provenance import parameters_of
from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.tree import branches, way_to
from appsetctl.engine.explain.why_not import why_not as find_why_not
from appsetctl.engine.generation import inventory_gaps
from appsetctl.engine.project import Project
from appsetctl.model.application import Application
from appsetctl.model.differences import ABSENT, differences, dotted
from appsetctl.model.errors import CannotPredict
from appsetctl.model.explanation import ApplicationExplanation, Explanation, SetExplanation
from appsetctl.model.outcome import ExitCode, worst
from appsetctl.planning.storing import Store

MAX_NAMESAKES = 10  # Applications of one name that are explained, for each set.


@bounded_run()
def explain(
    project: Project, name: str, *, why_not: str | None = None, template: str | None = None
) -> Explanation:
    """Only the sets concerned decide the exit code. Raises CannotPredict if nothing has the name."""
    if any(text is not None and not text.strip() for text in (why_not, template)):
        raise CannotPredict("--why-not and --eval cannot be empty", fix="Check the quoting.", code="usage")
    matches = find(name, project)
    gaps = list(inventory_gaps(project.inventory))
    problems = [*project.world_problems(project.world), *gaps]
    problems += [p for m in matches for p in (*m.trace.outcome.problems, *m.trace.faults.values())]
    exit_codes = [_exit_code(match.trace) for match in matches]
    exit_codes += [ExitCode.NO_PREDICTION for gap in gaps if gap.severity == "error"]
    result = Explanation()
    if why_not is not None:
        result = result._replace(why_not=tuple(find_why_not(why_not, m.trace, project.cwd) for m in matches))
    if template is not None:
        trials = [evaluate(template, m.trace, m.trace.top_rows if m.is_the_set else m.rows) for m in matches]
        result = result._replace(evaluations=tuple(each for trial in trials for each in trial.evaluations))
        problems += [problem for trial in trials for problem in trial.problems]
        exit_codes += [trial.exit_code for trial in trials]
    if why_not is None and template is None:
        result = Explanation(
            tuple(_of_set(match.trace) for match in matches if match.is_the_set),
            tuple(_of_application(m.trace, row) for m in matches for row in m.rows[:MAX_NAMESAKES]),
        )
    return result._replace(problems=tuple(problems), exit_code=worst(*exit_codes))


def _exit_code(trace: Trace) -> ExitCode:
    if trace.outcome.status == "unknown":
        return ExitCode.NO_PREDICTION
    return ExitCode.ARGOCD_ERROR if trace.outcome.status == "frozen" or trace.faults else ExitCode.DONE


def _of_set(trace: Trace) -> SetExplanation:
    rows, outcome = trace.top_rows, trace.outcome
    sample = next((row for row in rows if row.error), rows[0] if rows else None)
    return SetExplanation(
        trace.application_set,
        outcome.status,
        tuple(application.name for application in outcome.applications),
        branches(trace),
        sample.live.describe() if sample else None,
        tuple(parameters_of(trace, sample)) if sample else (),
        deletion_of(trace, outcome.applications),
    )


def _of_application(trace: Trace, row: Row) -> ApplicationExplanation:
    application = row.application
    assert application is not None
    sources = FieldSources(trace, row, application.manifest)
    return ApplicationExplanation(
        application.name,
        trace.application_set,
        trace.outcome.status,
        application.stand_in,
        tuple(way_to(trace, row)),
        tuple(parameters_of(trace, row)),
        tuple(sources.fields()),
        tuple(sources.omitted()),
        deletion_of(trace, [application]),
        tuple(_notes(trace, row, application)),
        application.manifest,
    )


def _notes(trace: Trace, row: Row, application: Application) -> Iterator[str]:
    if fault := trace.faults.get(application.name):
        yield fault.message
    if not row.values:
        yield "its parameter set is empty, so Argo CD does not render the template"
    stored = Store(trace.application_set, trace.world.settings).created(application)
    for path, _, after in differences(application.manifest, stored):
        if after is ABSENT:
            yield f"the controller stores it without {dotted(path)}, which it takes to be empty"
        elif path[-1] == "enabled":
            yield "the controller stores it with auto-sync off, because RollingSync starts each sync"
