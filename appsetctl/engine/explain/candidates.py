"""What one run of a generator knows of a thing that the user names."""

import posixpath
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, get_args

from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.values import leaves, plain
from appsetctl.generators.context import Run
from appsetctl.generators.git_verdicts import verdict
from appsetctl.golang.fmt import format_value
from appsetctl.manifests.wording import near_name
from appsetctl.model.cluster import LOCAL_NAME, LOCAL_SERVER
from appsetctl.model.parameters import Subject
from appsetctl.workspace.scope import path_within
from appsetctl.world.git.checkout import Checkout
from appsetctl.world.git.tree import DIRECTORY, Tree

_MOST_PATHS = 20  # Of those that end in a bare name, or lie in a directory.

# The generators that list things outside git: their module, and what they list.
_LISTERS = {
    "clusters": ("clusters", "cluster"),
    "clusterDecisionResource": ("cluster_decision", "cluster"),
    "pullRequest": ("pull_request", "pull request"),
    "scmProvider": ("scm_provider", "repository"),
}


class Knowledge(NamedTuple):
    names: frozenset[str]  # Those that the thing has as an Origin.
    rejected: dict[str, str]  # What the generator saw and left out, and why.
    if_unknown: str  # What to say if it neither yields nor rejects the thing.


class Thing:
    """A name, perhaps after its kind as reports print it: `cluster prod-eu`."""

    def __init__(self, text: str, trace: Trace, cwd: Path) -> None:
        kind = next((each for each in get_args(Subject) if text.startswith(f"{each} ")), "")
        self.name = text.removeprefix(kind).strip()
        self._trace, self._cwd = trace, cwd
        self._known: dict[str, Knowledge] = {}

    def is_in(self, row: Row, known: Knowledge) -> bool:
        origin, values = row.live.origins[0], self._trace.yielded(row.live.origins[0])
        if origin.subject in ("element", "plugin result"):
            texts = ((".".join(map(str, path)), format_value(value)) for path, value in leaves(plain(values)))
            return self.name == origin.name or any(
                self.name in (text, f"{key}={text}") for key, text in texts
            )
        if origin.subject == "cluster" and row.run.spec.get("flatList"):
            return any(cluster["name"] in known.names for cluster in values["clusters"])
        return origin.name in known.names

    def known_to(self, run: Run) -> Knowledge:
        key = f"{run.path}{run.spec}"  # A matrix's second generator often runs unchanged.
        if key not in self._known:
            kind = str(run.path[-1])
            if kind == "git":
                self._known[key] = self._in_git(run)
            elif kind in _LISTERS:
                self._known[key] = self._in_listing(run, *_LISTERS[kind])
            else:
                what = "element" if kind == "list" else "result"
                self._known[key] = Knowledge(frozenset(), {}, f"no {what} has that value")
        return self._known[key]

    def _in_listing(self, run: Run, module: str, noun: str) -> Knowledge:
        rejections = import_module(f"appsetctl.generators.{module}").rejections
        rejected: dict[str, str] = rejections(run.spec, run.path, self._trace.context)
        listed = [*(each.origins[0].name for each in run.yielded), *rejected]
        wanted = {self.name, *self._other_names(noun, run)}
        names = wanted | {n for n in listed if noun == "repository" and n.partition("/")[0] in wanted}
        if noun == "repository" and not names.intersection(listed):
            names.add(self.name.partition("/")[0])  # A branch of a repository that is dropped whole.
        return Knowledge(
            frozenset(names),
            {f"{noun} {name}": reason for name, reason in rejected.items() if name in names},
            f"the fixtures list no such {noun}{_suggestion(self.name, listed)}",
        )

    def _other_names(self, noun: str, run: Run) -> Iterator[str]:
        fixtures = self._trace.world.fixtures
        if noun == "cluster":
            servers = [(each.server, each.name) for each in fixtures.clusters] + [(LOCAL_SERVER, LOCAL_NAME)]
            yield from (name for server, name in servers if server.rstrip("/") == self.name.rstrip("/"))
        elif noun == "pull request":
            from appsetctl.generators.forges import provider_in
            from appsetctl.generators.pull_request import PROVIDERS, repository_name

            provider = provider_in(run.spec, PROVIDERS) or ""
            pulls = fixtures.pull_requests.get(
                (provider, repository_name(provider, run.spec[provider]).lower())
            )
            yield f"#{self.name.lstrip('#!')}"
            yield from (f"#{pull.number}" for pull in pulls or () if pull.branch == self.name)
        else:
            for each in (each for listing in fixtures.organizations.values() for each in listing):
                if self.name in (f"{each.organization}/{each.name}", each.ssh_url, each.https_url):
                    yield each.name

    def _in_git(self, run: Run) -> Knowledge:
        url = run.spec.get("repoURL", "")
        tree = self._trace.context.tree(url, run.spec.get("revision", ""))
        settings, checkout = self._trace.world.settings, Checkout.of(tree)
        written = posixpath.normpath(self.name.replace("\\", "/")).strip("/")
        paths = tree.remember(("paths meant by", self.name, url), lambda: self._paths(written, url, tree))
        yielded = [each.origins[0].name for each in run.yielded]
        if not paths:
            folder = posixpath.dirname(written)
            beside = [posixpath.join(folder, name) for name in tree.listing(folder)]
            absent = "git has no such path (it is absent, ignored, or an empty directory)"
            return Knowledge(frozenset([written]), {}, absent + _suggestion(written, [*beside, *yielded]))
        names, rejected = set(paths), {}
        for path in paths:
            is_directory = checkout.kind(path) is DIRECTORY
            subjects = [path]
            if is_directory and not run.spec.get("directories"):
                inside = {name for name in yielded if name.startswith(f"{path}/")}
                names |= inside
                subjects = [] if inside else _files_in(tree, path) or subjects
            for subject in (each for each in subjects if each not in yielded):
                is_directory = checkout.kind(subject) is DIRECTORY
                reason = verdict(run.spec, subject, is_directory, tree, settings) or "it holds an empty list"
                rejected[f"{'directory' if is_directory else 'file'} {subject}"] = reason
        return Knowledge(frozenset(names), rejected, "")

    def _paths(self, written: str, url: str, tree: Tree) -> list[str]:
        """From the repository's root, else from the current folder, else wherever a path ends so."""
        clone = self._trace.world.repositories.clone_for(url)
        from_here = path_within(clone.root, self._cwd / self.name) if clone else None
        for path in filter(None, (written, from_here)):
            if Checkout.of(tree).kind(path):
                return [path]
        return sorted(path for path, _ in tree.walk() if path.endswith(f"/{written}"))[:_MOST_PATHS]


def _files_in(tree: Tree, directory: str) -> list[str]:
    files = (path for path, kind in tree.walk(start=directory) if kind is not DIRECTORY)
    return sorted(files, key=lambda path: (path.count("/"), path))[:_MOST_PATHS]


def _suggestion(name: str, known: Iterable[str]) -> str:
    near = near_name(name, known)
    return f"; did you mean {near}?" if near else ""
