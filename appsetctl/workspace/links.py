"""A pull request can replace any file or folder that a CI job names with a link to somewhere else."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from appsetctl.model.errors import CannotPredict
from appsetctl.model.problem import Location
from appsetctl.workspace.scope import shown_path

_MOST_LINKS_IN_A_PATH = 64  # No system follows more.


def refuse_links_out(paths: Iterable[str | Path], cwd: Path) -> None:
    """Raises CannotPredict if a path passes through a tracked link that leaves its checkout.

    A link that git does not track is the user's own.
    """
    for path in paths:
        for link in _links_on_the_way(cwd / path, set()):
            if _is_a_tracked_way_out(link):
                raise CannotPredict(
                    "this link is tracked by git and leads out of the repository, so it is not followed",
                    fix="Name the place that it points to.",
                    code="outside-repository",
                    location=Location(shown_path(link, cwd)),
                )


def _links_on_the_way(path: Path, seen: set[Path]) -> Iterator[Path]:
    for step in (*reversed(path.parents), path):
        if os.path.islink(step):  # noqa: PTH114  (Path.is_symlink raises for a name that is too long.)
            link = Path(os.path.realpath(step.parent), step.name)
            if link not in seen and len(seen) < _MOST_LINKS_IN_A_PATH:
                seen.add(link)
                yield link
                yield from _links_on_the_way(link.parent / link.readlink(), seen)


def _is_a_tracked_way_out(link: Path) -> bool:
    root = next((folder for folder in link.parents if os.path.lexists(folder / ".git")), None)
    if root is None:
        return False
    target = Path(os.path.realpath(link))
    if target.is_relative_to(root) and ".git" not in map(str.lower, target.relative_to(root).parts):
        return False
    return _is_tracked(link, root)


def _is_tracked(link: Path, root: Path) -> bool:
    """In any spelling, because a file system may fold case and accents."""
    from unicodedata import normalize

    from appsetctl.world.git.clone import Clone
    from appsetctl.world.git.tree import decode_path, join
    from appsetctl.world.git.working_tree import WorkingTree

    with closing(Clone.at(root)) as clone:
        tree = clone.working_tree()
        if not isinstance(tree, WorkingTree):
            return True  # Nothing shows it to be the user's own.
        paths = [""]
        for part in link.relative_to(root).parts:
            wanted = normalize("NFC", decode_path(os.fsencode(part))).casefold()
            paths = [
                join(folder, name)
                for folder in paths
                for name in tree.listing(folder)
                if normalize("NFC", name).casefold() == wanted
            ]
        return any(map(tree.tracks, paths))
