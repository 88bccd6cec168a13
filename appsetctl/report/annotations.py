"""GitHub Actions annotations."""

from collections.abc import Iterable

from appsetctl.model.problem import Location, Problem
from appsetctl.report.escaping import visible
from appsetctl.report.problems import errors_first

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render_annotations(problems: Iterable[Problem]) -> str:
    return "".join(map(_of_problem, errors_first(problems)))


def annotation(level: str, title: str, lines: Iterable[str], location: Location | None = None) -> str:
    properties = {"file": location.file, "line": location.line} if location else {}
    given = {key: value for key, value in {**properties, "title": title}.items() if value is not None}
    header = ",".join(f"{key}={_property(str(value))}" for key, value in given.items())
    return f"::{level} {header}::{'%0A'.join(map(_data, lines))}\n"


def _of_problem(problem: Problem) -> str:
    text = problem.message + (f"\nfix: {problem.fix}" if problem.fix else "")
    return annotation(_LEVELS[problem.severity], problem.code, text.split("\n"), problem.location)


def _data(text: str) -> str:
    return visible(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
