"""Argo CD's own errors, and the cases in which nothing can be predicted."""

from appsetctl.model.problem import KeyPath, Location, Problem, Severity


class AppsetctlError(Exception):
    """The root of every error that is meant for the user.

    Code that knows its file gives a `location`. Code that only knows the ApplicationSet's data gives a
    `key_path` (and `line_offset`, the line within that value, from 0); the engine finds the line later.
    """

    default_code = "error"

    def __init__(
        self,
        message: str,
        *,
        fix: str | None = None,
        code: str | None = None,
        location: Location | None = None,
        key_path: KeyPath | None = None,
        line_offset: int = 0,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix
        self.code = code or self.default_code
        self.location = location
        self.key_path = key_path
        self.line_offset = line_offset

    def problem(self, severity: Severity = "error", application_set: str | None = None) -> Problem:
        return Problem(severity, self.code, self.message, self.location, self.fix, application_set)


class ArgoCDError(AppsetctlError):
    """Kubernetes would refuse the ApplicationSet, or Argo CD would report an error on it."""

    default_code = "generator-error"


class CannotPredict(AppsetctlError):
    """There is no answer: bad usage, unreadable input, a limit, or behaviour that is not modelled."""

    default_code = "cannot-predict"


class MissingData(CannotPredict):
    """A generator asks for something that was not given. `fix` has the command that gets it."""

    default_code = "missing-data"
