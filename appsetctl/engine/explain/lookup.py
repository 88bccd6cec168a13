"""Which sets and Applications a name stands for."""

from difflib import get_close_matches
from typing import NamedTuple

from appsetctl.engine.bounds import bounded_run
from appsetctl.engine.expansion import Expansion
from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.project import Project
from appsetctl.manifests.admission import Admission
from appsetctl.model.errors import CannotPredict

_MOST_NAMES = 5


class Match(NamedTuple):
    trace: Trace
    is_the_set: bool
    rows: list[Row]  # Those that render to an Application of that name.


def find(name: str, project: Project) -> list[Match]:
    """All of them: a set often has its Application's name, and overlays repeat a set's."""
    suspects, names = _suspects(name, project)
    matches, failing = [], []
    for admission in suspects:
        set_name = admission.application_set.name
        trace = Trace(admission, project.world)
        rows = [row for row in trace.top_rows if row.application and row.application.name == name]
        if rows or set_name == name:
            matches.append(Match(trace, set_name == name, rows))
        else:
            failing.append(set_name)
    if not matches:
        raise _not_found(name, [each.application_set.name for each in project.admissions], names, failing)
    return matches


@bounded_run()  # The traces repeat some of this work, and should not pay for it twice.
def _suspects(name: str, project: Project) -> tuple[list[Admission], list[str]]:
    """The sets that are worth the cost of a trace, and the names of the Applications that were seen."""
    suspects, names = [], []
    for admission in project.admissions:
        if admission.application_set.name != name:
            outcome = Expansion(admission, project.world).rendered()
            made = [application.name for application in outcome.applications]
            names += made
            if outcome.status == "generated" and name not in made:
                continue
        suspects.append(admission)
    return suspects, names


def _not_found(name: str, sets: list[str], applications: list[str], failing: list[str]) -> CannotPredict:
    known = {each.lower(): each for each in (*sets, *applications)}
    wanted = name.lower()[:253]
    near = [*get_close_matches(wanted, known, n=3, cutoff=0.7), *(each for each in known if wanted in each)]
    if near:
        advice = [f"Did you mean {' or '.join([known[each] for each in dict.fromkeys(near)][:3])}?"]
    else:
        advice = [f"The sets are {_some(sets)}; `appsetctl generate` lists their Applications."]
    if failing:
        advice.append(f"It may belong to a set that has an error or lacks data: explain {_some(failing)}.")
    advice.append("For one that should exist: appsetctl explain SET --why-not THING")
    message = f"found no ApplicationSet or Application named {name!r}"
    return CannotPredict(message, fix="\n".join(advice), code="unknown-name")


def _some(names: list[str]) -> str:
    names = sorted(set(names))
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
