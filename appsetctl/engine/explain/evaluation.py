"""`--eval`: a template, tried on the parameters that the set's own template gets."""

from collections.abc import Sequence
from typing import NamedTuple

from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.values import Copier
from appsetctl.model.errors import AppsetctlError, CannotPredict
from appsetctl.model.explanation import Evaluation
from appsetctl.model.outcome import ExitCode
from appsetctl.model.problem import Problem


class Trial(NamedTuple):
    evaluations: list[Evaluation]
    problems: list[Problem]
    exit_code: ExitCode


def evaluate(text: str, trace: Trace, rows: Sequence[Row]) -> Trial:
    """A text without braces is taken as one expression."""
    template = text if "{{" in text else f"{{{{ {text} }}}}"
    renderer, copier, set_name = trace.renderer(), Copier(), trace.application_set.name
    evaluations, errors = [], []
    for row in rows:
        result = message = None
        try:
            result = renderer.text(template, copier.copy(row.values), ("--eval",))
        except AppsetctlError as error:
            if "--" in (error.fix or ""):  # Advice about other options is for a set's own template.
                error.fix = None
            if isinstance(error, CannotPredict):
                raise
            errors.append(error.problem(application_set=set_name))
            message = error.message.removeprefix("--eval: ")
        name = row.application.name if row.application else None
        evaluations.append(Evaluation(set_name, row.live.describe(), name, result, message))
    problems = list(dict.fromkeys(errors))
    if not trace.application_set.go_template and any("{{" in (each.result or "") for each in evaluations):
        message = (
            f"{set_name} has no `goTemplate: true`, so braces that hold no parameter's name stay as text"
        )
        fix = "Write a name without a leading dot, as in {{path.basename}}."
        problems.append(Problem("warning", "unresolved-placeholder", message, None, fix, set_name))
    return Trial(evaluations, problems, ExitCode.ARGOCD_ERROR if errors else ExitCode.DONE)
