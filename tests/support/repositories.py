"""Real git repositories for tests, made without the git program."""

import os
import shutil
from pathlib import Path

from dulwich.ignore import IgnoreFilterManager
from dulwich.index import (
    blob_from_path_and_stat,
    build_index_from_tree,
    index_entry_from_stat,
)
from dulwich.objects import Commit
from dulwich.repo import Repo

URL = "https://git.example.com/acme/gitops.git"
AUTHOR = b"Test <test@example.com>"
FIRST_COMMIT_TIME = 1_700_000_000


class Repository:
    """A new repository on `main`, whose remote `origin` is `url` (None: no remote)."""

    def __init__(self, path, url=URL):
        self.path = Path(path)
        self.url = url
        self._time = FIRST_COMMIT_TIME
        self.path.mkdir(parents=True, exist_ok=True)
        with Repo.init(self.path, default_branch=b"main") as repo:
            if url is not None:
                config = repo.get_config()
                config.set((b"remote", b"origin"), b"url", url.encode())
                config.set((b"remote", b"origin"), b"fetch", b"+refs/heads/*:refs/remotes/origin/*")
                config.write_to_path()

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def remove(self, *paths):
        for name in paths:
            path = self.path / name
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        return self

    def move(self, old, new):
        (self.path / new).parent.mkdir(parents=True, exist_ok=True)
        (self.path / old).rename(self.path / new)
        return self

    def commit(self, message="Change", *, merging=()):
        """`git add -A && git commit`. `merging` lists further parents."""
        with Repo(self.path) as repo:
            commit = Commit()
            commit.tree = self._stage_everything(repo)
            head = filter(None, [repo.refs.follow(b"HEAD")[1]])
            commit.parents = [*head, *(parent.encode() for parent in merging)]
            commit.author = commit.committer = AUTHOR
            self._time += 60
            commit.author_time = commit.commit_time = self._time
            commit.author_timezone = commit.commit_timezone = 0
            commit.message = message.encode()
            repo.object_store.add_object(commit)
            repo.refs[b"HEAD"] = commit.id
            return commit.id.decode()

    def head(self):
        with Repo(self.path) as repo:
            return repo.head().decode()

    def set_ref(self, name, commit):
        """`name` is a full one, such as `refs/remotes/origin/main`."""
        with Repo(self.path) as repo:
            repo.refs[name.encode()] = commit.encode()
        return self

    def branch(self, name):
        return self.set_ref(f"refs/heads/{name}", self.head())

    def tag(self, name):
        return self.set_ref(f"refs/tags/{name}", self.head())

    def switch(self, name):
        """Check out the branch; one that does not exist yet starts at HEAD."""
        ref = f"refs/heads/{name}".encode()
        with Repo(self.path) as repo:
            if ref in repo.refs:
                self.remove(*map(os.fsdecode, repo.open_index()))
                tree = repo[repo.refs[ref]].tree
                build_index_from_tree(repo.path, repo.index_path(), repo.object_store, tree)
            elif repo.refs.follow(b"HEAD")[1]:
                repo.refs[ref] = repo.head()
            repo.refs.set_symbolic_ref(b"HEAD", ref)
        return self

    def _stage_everything(self, repo):
        index = repo.open_index()
        tracked = set(index)
        index.clear()
        ignored = IgnoreFilterManager.from_repo(repo).is_ignored
        for name in self._files(self.path):
            if name.encode() in tracked or not ignored(name):
                status = (self.path / name).lstat()
                blob = blob_from_path_and_stat(os.fsencode(self.path / name), status)
                repo.object_store.add_object(blob)
                index[name.encode()] = index_entry_from_stat(status, blob.id)
        index.write()
        return index.commit(repo.object_store)

    def _files(self, folder):
        for path in folder.iterdir():
            if path.name == ".git":
                continue
            if path.is_dir() and not path.is_symlink():
                yield from self._files(path)
            else:
                yield path.relative_to(self.path).as_posix()
