"""What a search finds. Paths are those of the searched tree; as a `directory`, its root is `.`."""

from typing import TYPE_CHECKING, NamedTuple

from appsetctl.manifests.documents import Document
from appsetctl.model.errors import CannotPredict
from appsetctl.model.problem import Problem
from appsetctl.workspace.config import Tool
from appsetctl.workspace.watched import matches_glob

if TYPE_CHECKING:
    from appsetctl.workspace.survey import Survey


class Found(NamedTuple):
    document: Document
    path: str | None = None  # For a build, its kustomization or Chart.yaml. None: not in the searched tree.
    built_from: str | None = None  # The directory of the overlay or chart.


class Inputs(NamedTuple):
    """The files that may shape a set. Whether an edit really does is for `shaping_changes` to say."""

    files: frozenset[str] = frozenset()
    patterns: tuple[str, ...] = ()

    def is_shaped_by(self, changed_path: str) -> bool:
        return changed_path in self.files or any(
            matches_glob(glob, changed_path, crossing=True) for glob in self.patterns
        )


class Unbuilt(NamedTuple):
    """An overlay or a chart that shapes a set, and was not built."""

    kind: Tool
    directory: str
    set_names: frozenset[str]  # Those that can be told without building.
    inputs: Inputs
    watched_patterns: tuple[str, ...]  # Of git generators in its patches, templates and values.
    fix: str  # The lines of appsetctl.yaml that would build it.
    alters: frozenset[str] = frozenset()  # Files of listed sets that it patches, renames or deletes.
    values: tuple[str, ...] = ()  # The values files that a chart is installed with.


class Inventory(NamedTuple):
    sets: list[Found]
    applications: list[Found]
    unreadable: dict[str, CannotPredict]
    unbuilt: list[Unbuilt]
    problems: list[Problem]
    survey: "Survey | None" = None  # What was read, to search and compare the other side by.
