"""The ApplicationSet controller never looks at a source: the Application is created, and cannot sync."""

import posixpath
from collections.abc import Iterator
from functools import cache

from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.rules.unresolved_placeholder import may_hold_leftovers
from appsetctl.lint.sources import certain_sources
from appsetctl.lint.subject import Subject, called
from appsetctl.manifests.wording import near_name
from appsetctl.model.errors import AppsetctlError
from appsetctl.world.git.checkout import Checkout
from appsetctl.world.git.tree import Tree
from appsetctl.world.git.urls import without_credentials

_MOST_HINTS = 20  # Each compares the names of a whole directory.


def check(subject: Subject) -> Iterator[Finding]:
    @cache
    def tree_of(repo_url: str, revision: str) -> Tree | None:
        try:
            return Checkout.of(subject.context.tree(repo_url, revision))
        except AppsetctlError:
            return None

    count = 0
    for application, place, source in certain_sources(subject, "repoURL", "targetRevision", "path"):
        path, revision = source.get("path", ""), source.get("targetRevision", "")
        if not path or source.get("chart") or may_hold_leftovers(path):
            continue
        tree = tree_of(source.get("repoURL", ""), revision)
        if tree is not None and (fault := _fault(tree, path)):
            count += 1
            url = without_credentials(source["repoURL"])
            yield Finding(
                f"{called(application)} cannot sync: its path `{path}` {fault} "
                f"in {url} at {revision or 'HEAD'}",
                (count <= _MOST_HINTS and _hint(tree, path)) or "Add the directory, or correct the path.",
                subject.locate_field(application, *place, "path"),
                series=place,
            )


def _fault(tree: Tree, path: str) -> str | None:
    if path.startswith("/"):
        return "is absolute, which Argo CD refuses,"
    try:
        target = tree.resolve(posixpath.normpath(path))
        return "does not exist" if target is None else None if tree.is_directory(target) else "is a file"
    except AppsetctlError:  # In a submodule that is not at hand, or beyond the repository.
        return None


def _hint(tree: Tree, path: str) -> str | None:
    reached = ""
    for step in posixpath.normpath(path).strip("/").split("/"):
        names = tree.listing(reached)
        name = step if step in names else near_name(step, names)
        if name is None:
            return None
        reached = posixpath.join(reached, name)
    return f"Did you mean `{reached}`?" if tree.is_directory(reached) else None


RULE = Rule("source-path-missing", "warning", "An Application's source path is not in its repository.", check)
