"""A pull request can replace any file or folder that a CI job names with a link to somewhere else."""

import os
from collections.abc import Iterable
from pathlib import Path

from appsetctl.model.errors import CannotPredict
from appsetctl.model.problem import Location


def refuse_links_out(paths: Iterable[str | Path], cwd: Path) -> None:
    """Raises CannotPredict if a path passes through a link that leaves the checkout which holds that link."""
    for path in paths:
        for step in (*reversed(Path(path).parents), Path(path)):
            if _leads_out(cwd / step):
                raise CannotPredict(
                    "this is a link that leads out of the repository, and is not followed",
                    fix="Name the place that it points to.",
                    code="outside-repository",
                    location=Location(step.as_posix()),
                )


def _leads_out(link: Path) -> bool:
    if not os.path.islink(link):  # noqa: PTH114  (Path.is_symlink raises for a name that is too long.)
        return False
    folder, target = Path(os.path.realpath(link.parent)), Path(os.path.realpath(link))
    roots = [above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")]
    if not roots:
        return False
    inside = target.is_relative_to(roots[0])
    return not inside or ".git" in (part.lower() for part in target.relative_to(roots[0]).parts)
