"""What a rule is, and what it finds."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from appsetctl.lint.subject import Subject
from appsetctl.model.problem import Location, Problem, Severity


class Finding(NamedTuple):
    message: str
    fix: str | None
    location: Location | None
    severity: Severity | None = None  # None: the rule's own.
    series: Hashable = None  # One mistake in many Applications: those of a series on one line are told once.

    @classmethod
    def of(cls, problem: Problem, series: Hashable = None) -> "Finding":
        return cls(problem.message, problem.fix, problem.location, problem.severity, series)


class Rule(NamedTuple):
    id: str
    severity: Severity
    summary: str
    check: Callable[[Subject], Iterable[Finding]]


def skipped_for(subject: Subject, code: str) -> Iterator[Finding]:
    """What keeps the controller from writing single Applications."""
    return (Finding.of(problem, series=code) for problem in subject.skipped.values() if problem.code == code)


def already_found(subject: Subject, code: str, series: Hashable = None) -> Iterator[Finding]:
    """What admitting and expanding the set brought to light."""
    return (Finding.of(problem, series) for problem in subject.problems if problem.code == code)
