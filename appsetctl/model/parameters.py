"""What a generator yields, and where each piece came from."""

from typing import Any, Literal, NamedTuple

from appsetctl.model.problem import KeyPath

Json = dict[str, Any]

Subject = Literal[
    "element", "directory", "file", "cluster", "pull request", "repository", "plugin result", "decision"
]


class Origin(NamedTuple):
    """One thing that a generator found: `directory apps/prod/payments`, `cluster prod-eu`."""

    subject: Subject
    name: str
    generator: KeyPath  # ("spec", "generators", 0, "git")
    values: Json  # The parameters that it contributed.
    stand_in: bool = False

    def __str__(self) -> str:
        return f"{self.subject} {self.name}"


class ParameterSet(NamedTuple):
    values: Json
    origins: tuple[Origin, ...]

    @property
    def stand_in(self) -> bool:
        return any(origin.stand_in for origin in self.origins)

    def describe(self) -> str:
        return " and ".join(map(str, self.origins))
