"""A case's git repository, made without the git program. Its commit ids are the same on every run."""

import re
import sys

from dulwich.index import build_index_from_tree, commit_tree
from dulwich.objects import Blob, Commit
from dulwich.repo import Repo

AUTHOR = b"Case <case@example.com>"
TIME = 1_767_225_600
TAG = re.compile(r"v\d")
FILE_MODE, LINK_MODE = 0o100644, 0o120000
HAS_LINKS = sys.platform != "win32"


def build_clone(folder, url, trees):
    """`trees` maps each ref to its files. Every ref is one commit, and `main` is the last."""
    folder.mkdir(parents=True)
    with Repo.init(folder, default_branch=b"main", symlinks=HAS_LINKS) as repo:
        config = repo.get_config()
        config.set((b"remote", b"origin"), b"url", url.encode())
        config.write_to_path()
        parents = []
        for ref in [*(ref for ref in trees if ref != "main"), "main"]:
            commit = _commit(repo.object_store, trees.get(ref, {}), ref, parents)
            repo.refs[f"refs/{'tags' if TAG.match(ref) else 'heads'}/{ref}".encode()] = commit.id
            parents = [commit.id]
        build_index_from_tree(
            repo.path,
            repo.index_path(),
            repo.object_store,
            commit.tree,
            symlink_fn=None if HAS_LINKS else _write_link_as_file,
        )


def _commit(store, files, message, parents):
    entries = []
    for name, text in files.items():
        path, is_link, target = name.partition(" -> ")
        blob = Blob.from_string((target if is_link else text).encode())
        store.add_object(blob)
        entries.append((path.encode(), blob.id, LINK_MODE if is_link else FILE_MODE))
    commit = Commit()
    commit.tree, commit.parents = commit_tree(store, entries), parents
    commit.author = commit.committer = AUTHOR
    commit.author_time = commit.commit_time = TIME
    commit.author_timezone = commit.commit_timezone = 0
    commit.message = f"{message}\n".encode()
    store.add_object(commit)
    return commit


def _write_link_as_file(target, path):
    """As git does where it has no symbolic links."""
    with open(path, "wb") as file:  # noqa: PTH123 (the path is bytes)
        file.write(target if isinstance(target, bytes) else target.encode())
