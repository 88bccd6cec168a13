import os

import pytest
from dulwich.objects import Blob, Tree
from dulwich.repo import Repo

from appsetctl.model.errors import CannotPredict
from appsetctl.world.git import tree as tree_module
from appsetctl.world.git.changes import changed_paths
from appsetctl.world.git.clone import Clone
from appsetctl.world.git.commit_tree import CommitTree
from appsetctl.world.git.tree import MAX_FILE_SIZE, BrokenPath, EmptyTree, MemoryTree

LINKS = {
    "l/file": "../a/b",
    "l/dir": "../a",
    "l/up": "../../x",
    "l/root": "/x",
    "l/loop": "loop",
    "l/gone": "x",
}
TREE = MemoryTree({"a/b": b"content", "a/c/d": b"", "a-b": b""}, LINKS)


def test_listing():
    assert TREE.files()[:3] == ("a-b", "a/b", "a/c/d")
    assert TREE.directories() == ("a", "a/c", "l")
    assert TREE.entries("a") == TREE.entries("./a/") == ["b", "c"]
    assert TREE.entries("a/b") == TREE.entries("nowhere") == []
    assert TREE.is_directory(".") and TREE.is_file("l/dir") and not TREE.is_directory("l/dir")


@pytest.mark.parametrize("path", ["a/b", "l/file", "l/dir/b", "l/dir/../a/b"])
def test_read_follows_links(path):
    assert TREE.read(path) == b"content"


@pytest.mark.parametrize("path", ["a", "l/dir", "l/loop", "l/gone", "nowhere", "a/b/../b"])
def test_what_is_no_file_is_not_read(path):
    with pytest.raises(BrokenPath):
        TREE.read(path)


@pytest.mark.parametrize("path", ["l/up", "l/root", "../x", "/a/b", "l/dir/../../x"])
def test_read_never_leaves_the_tree(path):
    with pytest.raises(CannotPredict, match="out of the repository"):
        TREE.read(path)


def test_changed_paths():
    before = MemoryTree({"same": b"1", "edited": b"1", "gone/a": b"", "kind": b"", "link": b"same"})
    after = MemoryTree({"same": b"1", "edited": b"2", "new": b"", "kind/a": b""}, {"link": "same"})
    assert changed_paths(before, after) == {"edited", "gone/a", "new", "kind", "kind/a", "link"}
    assert changed_paths(EmptyTree(), before) == set(before.files())


def test_a_plain_folder_has_no_empty_directories(tmp_path):
    (tmp_path / "empty/inside").mkdir(parents=True)
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/c").write_bytes(b"x" * 200_000)
    tree = Clone.at(tmp_path).working_tree()
    assert tree.directories() == ("a", "a/b")
    assert tree.read("a/b/c") == b"x" * 200_000


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_links_and_pipes_on_disk_lead_nowhere(tmp_path, repository):
    (tmp_path / "app.yaml").write_text("outside")
    repository.remove("apps/cart")
    (repository.path / "apps/cart").symlink_to(tmp_path)
    os.mkfifo(repository.path / "pipe.yaml")
    clone = Clone.at(repository.path)
    assert clone.working_tree().files() == ("apps/cart", "apps/shop/app.yaml", "ops/dns.yaml")
    with pytest.raises(CannotPredict, match="out of the repository"):
        clone.working_tree().read("apps/cart/app.yaml")
    assert clone.tree_at(clone.head()).read("apps/cart/app.yaml") == b"a: 1\n"


def test_a_large_file_is_compared_but_not_read(repository):
    with (repository.path / "ops/dns.yaml").open("wb") as file:
        file.truncate(MAX_FILE_SIZE + 1)
    clone = Clone.at(repository.path)
    assert changed_paths(clone.tree_at(clone.head()), clone.working_tree()) == {"ops/dns.yaml"}
    with pytest.raises(CannotPredict, match="32 MiB"):
        clone.working_tree().read("ops/dns.yaml")
    assert clone.tree_at(clone.head()).read("ops/dns.yaml") == b"c: 3\n"


def test_depth_is_limited():
    with pytest.raises(CannotPredict, match="directories deep"):
        MemoryTree({"a/" * 300 + "b": b""}).files()


def crafted_tree(repository, names, depth):
    with Repo(repository.path) as repo:
        inner, mode = Blob(), 0o100644
        for _ in range(depth):
            outer = Tree()
            for name in names:
                outer.add(name, mode, inner.id)
            repo.object_store.add_objects([(inner, None), (outer, None)])
            inner, mode = outer, 0o40000
    objects = Clone.at(repository.path).objects
    return CommitTree(objects, bytes.fromhex(inner.id.decode()), lambda *_: None, lambda *_: None)


def test_a_tree_that_repeats_itself_meets_the_limit_on_paths(repository, monkeypatch):
    monkeypatch.setattr(tree_module, "MAX_ENTRIES", 1000)
    with pytest.raises(CannotPredict, match="more than 1,000 paths"):
        crafted_tree(repository, [b"a", b"b", b"c"], depth=30).files()


@pytest.mark.parametrize("name", [b"..", b".GIT"])
def test_names_that_git_would_not_check_out_are_refused(repository, name):
    with pytest.raises(CannotPredict, match="will not check out"):
        crafted_tree(repository, [name], depth=2).files()
