"""`diff`: choosing what to compare, and judging the plan."""

from appsetctl.engine.options import DiffOptions
from appsetctl.engine.project import Project
from appsetctl.model.errors import CannotPredict
from appsetctl.model.plan import Plan
from appsetctl.planning.verdict import FAIL_ON_KINDS, Gate, judge
from appsetctl.workspace.config import Config


def plan(project: Project, options: DiffOptions) -> Plan:
    _check_usage(options)
    from appsetctl.engine.against_export import plan_against_export

    return judge(plan_against_export(project, options), gate_of(project.config, options))


def gate_of(config: Config, options: DiffOptions) -> Gate:
    return Gate(options.fail_on, options.allow_delete, config.protect, config.max_deletes)


def _check_usage(options: DiffOptions) -> None:
    for kind in options.fail_on:
        if kind not in FAIL_ON_KINDS:
            fix = f"Choose from {', '.join(FAIL_ON_KINDS)}."
            raise CannotPredict(f"--fail-on does not know {kind!r}", fix=fix, code="usage")
    if "never" in options.fail_on and len(set(options.fail_on)) > 1:
        raise CannotPredict("--fail-on never cannot stand beside other kinds", fix="Drop one.", code="usage")
