"""What changes in the Argo CD releases after the modelled one."""

from enum import Enum
from typing import NamedTuple

from appsetctl.model.errors import CannotPredict
from appsetctl.version import MODELLED_ARGOCD


class Release(NamedTuple):
    major: int
    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str) -> "Release":
        parts = text.removeprefix("v").partition("+")[0].partition("-")[0].split(".")
        if len(parts) not in (2, 3) or not all(p.isascii() and p.isdigit() and len(p) < 6 for p in parts):
            raise CannotPredict(f"{text!r} is not an Argo CD version", fix="Write it as 3.5.0.", code="usage")
        return cls(*map(int, [*parts, "0"][:3]))

    def has(self, change: "LaterChange") -> bool:
        return change.since is not None and self >= change.since

    def __str__(self) -> str:
        return ".".join(map(str, self))


MODELLED = Release.parse(MODELLED_ARGOCD)

# What is on Argo CD's main branch after 3.5 is taken to ship in the next minor release.
_NEXT = Release(3, 6, 0)


class LaterChange(Enum):
    """Each change, with the first release that has it (`None`: only proposed) and the fields it adds.

    A field is named by the end of its key path, without list indexes.
    """

    MATRIX_VALUES_SEE_FIRST = ("a matrix's second `values` read the first generator", Release(3, 4, 4))
    ARCHIVED_REPOSITORIES = (
        "scmProvider can leave out archived repositories",
        Release(3, 5, 0),
        "scmProvider.github.excludeArchivedRepos",
        "scmProvider.gitea.excludeArchivedRepos",
        "scmProvider.gitlab.includeArchivedRepos",
    )
    TAG_PREFIX = ("a source has `tagPrefix`", Release(3, 5, 0), "source.tagPrefix", "sources.tagPrefix")
    SYNC_SOURCE_REPOSITORY = (
        "a hydrator's sync source has its own repository",
        Release(3, 5, 0),
        "sourceHydrator.syncSource.repoURL",
    )
    NORMALISE_BEFORE_IGNORING = ("specs are normalised before ignore rules apply", Release(3, 5, 0))
    EXTENSION_FILTER = (
        "a directory source can read any extension",
        _NEXT,
        "directory.disableExtensionFilter",
    )
    EMPTY_NAME_IS_SKIPPED = ("an empty name skips that Application, and does not block deletes", _NEXT)
    SOURCES_ARE_NORMALISED = ("empty blocks in `sources` are dropped", _NEXT)
    OCI_GENERATOR = ("the `oci` generator", None, "generators.oci")
    TPL_FUNCTION = ("the `tpl` function", None)

    def __init__(self, summary: str, since: Release | None, *fields: str) -> None:
        self.summary = summary
        self.since = since
        self.fields = fields
