"""What a user may write after `--base` or `--head`."""

import re
from collections.abc import Sequence
from itertools import islice

from appsetctl.model.errors import CannotPredict
from appsetctl.world.git.history import first_parents
from appsetctl.world.git.objects import Objects
from appsetctl.world.git.refs import Refs


class UserRefs:
    """ref = (name | hash) { "~" [count] | "^" [number] | "^{}" | "^{commit}" }"""

    def __init__(self, refs: Refs, objects: Objects, remotes: Sequence[str]) -> None:
        self._refs = refs
        self._objects = objects
        self._remotes = remotes

    def resolve(self, ref: str, *, local_first: bool) -> str:
        name = re.split(r"[~^]", ref)[0]
        steps = re.sub(r"\^\{(commit)?\}", "", ref[len(name) :])
        if not re.fullmatch(r"([~^][0-9]{0,9})*", steps) or "@{" in name or ".." in name or not name:
            raise CannotPredict(
                f"{ref!r} is not a revision that appsetctl reads",
                fix="Give a branch, a tag or a commit's hash, with any of ~N and ^N after it.",
                code="unknown-revision",
            )
        commit = self._named_commit("HEAD" if name == "@" else name, local_first or bool(steps))
        for sign, number in re.findall(r"([~^])([0-9]*)", steps):
            commit = self._ancestor(commit, sign, int(number or 1), ref)
        return commit

    def branch_named_by(self, ref: str) -> str | None:
        full_name = self._full_name(ref, local_first=False)
        if full_name is None or full_name == "HEAD":
            return None
        full_name = self._refs.target(full_name) or full_name
        for prefix in ("refs/heads/", *(f"refs/remotes/{remote}/" for remote in self._remotes)):
            if full_name.startswith(prefix):
                return full_name.removeprefix(prefix)
        return None

    def _full_name(self, name: str, local_first: bool) -> str | None:
        local = f"refs/heads/{name}"
        copies = [f"refs/remotes/{remote}/{name}" for remote in self._remotes]
        branches = [local, *copies] if local_first else [copies[0], local, *copies[1:]]
        remote = f"refs/remotes/{name}"
        candidates = [name, f"refs/{name}", *branches, f"refs/tags/{name}", remote, f"{remote}/HEAD"]
        return next(filter(self._refs.get, candidates[:1] if name == "HEAD" else candidates), None)

    def _named_commit(self, name: str, local_first: bool) -> str:
        if full_name := self._full_name(name, local_first):
            commit = self._objects.peel(self._refs.get(full_name) or "")
            if commit is None:
                raise self._objects.absent(f"the commit of {name}")
            return commit
        is_hash = re.fullmatch(r"[0-9a-fA-F]{4,64}", name) is not None
        commits = self._objects.commits_starting(name) if is_hash else []
        if len(commits) > 1:
            raise CannotPredict(
                f"{name} is the start of {len(commits)} commits' hashes",
                fix="Give more of the hash.",
                code="unknown-revision",
            )
        if not commits:
            raise self._unknown(name, is_hash)
        return commits[0]

    def _ancestor(self, commit_id: str, sign: str, number: int, ref: str) -> str:
        if number == 0:
            return commit_id
        found: str | None
        if sign == "~":
            found = next(islice(first_parents(self._objects, commit_id), number, None), None)
        else:
            commit = self._objects.commit(commit_id)
            if commit is None or len(commit.parents) < number:
                raise CannotPredict(f"{ref} names a parent that its commit lacks", code="unknown-revision")
            found = self._objects.peel(commit.parents[number - 1])
        if found is None and self._objects.is_shallow:
            raise self._objects.absent(ref)
        if found is None:
            raise CannotPredict(f"{ref} is before the first commit", code="unknown-revision")
        return found

    def _unknown(self, name: str, is_hash: bool) -> CannotPredict:
        from difflib import get_close_matches

        if name == "HEAD" or not (self._refs.get("HEAD") or self._refs.under("refs/")):
            return CannotPredict(
                f"there is no {name}: the repository has no commits yet",
                fix="Make a first commit.",
                code="unknown-revision",
            )
        remote, branch = self._remotes[0], name.removeprefix("refs/heads/").removeprefix("refs/remotes/")
        if branch.partition("/")[0] in self._remotes and "/" in branch:
            remote, _, branch = branch.partition("/")
        known = [
            short for kind in ("heads", "tags", "remotes") for short in self._refs.under(f"refs/{kind}/")
        ]
        known += self._refs.under(f"refs/remotes/{remote}/")
        near = get_close_matches(name, sorted(set(known)), n=3, cutoff=0.7)
        unshallow = "--unshallow " if self._objects.is_shallow else ""
        wanted = name if is_hash and len(name) >= 40 else "" if is_hash else refspec(remote, branch)
        fetch = f"git fetch {unshallow}{remote} {wanted}".rstrip()
        hint = f"Did you mean {' or '.join(near)}? If not, run" if near else "Run"
        return CannotPredict(
            f"this {'shallow ' if unshallow else ''}clone has no branch, tag or commit {name}",
            fix=f"{hint} `{fetch}`.",
            code="unknown-revision",
        )


def refspec(remote: str, branch: str) -> str:
    """What to fetch so that even a single-branch clone keeps the branch, quoted for a shell."""
    import shlex

    return shlex.quote(f"+refs/heads/{branch}:refs/remotes/{remote}/{branch}")
