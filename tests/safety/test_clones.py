"""Every kind of clone gives the right plan, or says what to fetch: never a false deletion or "no changes"."""

import re
import shlex

import pytest

from tests.support.cli import run
from tests.support.gitops import URL, GitOps, Planned, apps, appset, config, directories, elements
from tests.support.real_git import git

FILES = {"git": {"repoURL": URL, "revision": "HEAD", "files": [{"path": "teams/*.yaml"}]}}
START = {
    "sets/apps.yaml": appset(generator=directories(revision="HEAD")),
    "sets/teams.yaml": appset("teams", FILES, app="{{ .team }}"),
    "teams/a.yaml": "team: red",
    "appsetctl.yaml": config(repos={URL: "."}),
    **apps("cart", "shop"),
}
CHANGES = ["create blue", "destroy red", "destroy shop"]


def change(repo):
    return repo.remove("apps/shop").write({"teams/a.yaml": "team: blue"})


@pytest.fixture
def origin(repo):
    """On `main`, with the change on a branch."""
    change(repo.start(START)).commit()
    git(repo.path, "config", "uploadpack.allowFilter", "true")
    return repo.switch("main").path


def cloned(origin, *options):
    git(origin.parent, "clone", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def diff(folder, *arguments):
    return run("diff", *arguments, "-o", "json", cwd=folder)


def generated(folder, *arguments):
    result = run("generate", *arguments, "-o", "name", cwd=folder)
    assert result.exit_code == 0, result.stderr
    return sorted(result.stdout.split())


def assert_right(folder, base="main"):
    assert generated(folder) == ["blue", "cart"]
    for arguments in (["--base", base], ["--base", base, "--head", "HEAD"], []):
        planned = Planned(diff(folder, *arguments))
        assert (planned.exit_code, planned.changes) == (1, CHANGES)
    same = Planned(diff(folder, "--base", "HEAD"))
    assert (same.exit_code, same.changes) == (0, [])


@pytest.mark.parametrize(
    "options",
    ["", "--origin upstream", "--shared", "--separate-git-dir elsewhere", "-c core.autocrlf=true"],
)
def test_whole(origin, options):
    assert_right(cloned(origin, "-b", "change", *options.split()))


@pytest.mark.parametrize(
    "options",
    [
        "--depth 1",
        "--single-branch",
        "--filter blob:none",
        "--filter tree:0",
        "--filter blob:none --sparse",
        "--filter blob:none --depth 1",
    ],
)
def test_incomplete_is_told_a_command_that_completes_it(origin, options):
    clone = cloned(origin, "-b", "change", *options.split())
    if "--sparse" not in options:
        assert generated(clone) == ["blue", "cart"]
    result = diff(clone, "--base", "main")
    assert result.exit_code == 2
    for _ in range(2):
        assert not result.stdout or set(Planned(result).changes) <= set(CHANGES)
        for command in re.search(r"`(git [^`]+)`", result.stderr)[1].split("&&"):
            git(clone, *shlex.split(command)[1:])
        if (result := diff(clone, "--base", "main")).exit_code != 2:
            break
    assert Planned(result).changes == CHANGES


def test_partial_clone_that_lacks_the_old_text_of_a_set(repo):
    repo.start({"set.yaml": appset(generator=elements("a", "b"))})
    repo.write({"set.yaml": appset(generator=elements("a"))}).commit()
    git(repo.path, "config", "uploadpack.allowFilter", "true")
    clone = cloned(repo.path, "-b", "change", "--filter", "blob:none")
    result = diff(clone, "--base", "main", "--allow-unknown")
    assert (result.exit_code, result.stdout, "--refetch" in result.stderr) == (2, "", True)


@pytest.mark.parametrize("mode", ["--cone sets", "--cone --sparse-index teams", "--no-cone /appsetctl.yaml"])
def test_sparse(origin, mode):
    clone = cloned(origin, "-b", "change")
    git(clone, "sparse-checkout", "set", *mode.split())
    assert not (clone / "apps").exists()
    assert_right(clone)


@pytest.mark.parametrize(
    "arguments", [["sets"], ["sets/apps.yaml", "sets/teams.yaml"], ["--config", "c.yaml"]]
)
def test_sparse_without_the_paths_that_are_named(repo, arguments):
    change(repo.start({**START, "c.yaml": config(paths=["sets"])})).commit()
    git(repo.path, "sparse-checkout", "set", "teams")
    result = diff(repo.path, "--base", "main", *arguments)
    assert result.exit_code == 2 or Planned(result).changes == CHANGES


def test_sparse_without_the_configuration_keeps_the_guard_rails(repo):
    change(repo.start({**START, "appsetctl.yaml": config(maxDeletes=0)})).commit()
    git(repo.path, "sparse-checkout", "set", "--no-cone", "/sets")
    assert diff(repo.path, "--base", "main", "--fail-on", "never").exit_code == 1


@pytest.mark.parametrize("options", ["", "--bare"])
def test_linked_worktree(origin, options):
    git(cloned(origin, *options.split()), "worktree", "add", "../linked", "change")
    assert_right(origin.parent / "linked")


def test_detached_head(origin):
    clone = cloned(origin)
    git(clone, "checkout", "--detach", "origin/change")
    git(clone, "branch", "-D", "main")
    assert_right(clone)


@pytest.mark.parametrize("options", ["--bare", "--mirror", "--no-checkout"])
def test_without_a_working_tree(origin, options):
    clone = cloned(origin, options)
    named = ["--repo", f"{URL}={clone}"]
    assert Planned(diff(clone, "--base", "main", "--head", "change", *named)).changes == CHANGES
    assert Planned(diff(clone, "--base", "main", *named)).changes == []
    assert generated(clone, *named) == ["cart", "red", "shop"]
    assert generated(origin, *named) == ["cart", "red", "shop"]


@pytest.mark.parametrize("branch", ["master", "trunk", "release/1"])
def test_default_branch_that_is_not_main(origin, branch):
    git(origin, "branch", "-m", branch)
    clone = cloned(origin)
    git(clone, "switch", "change")
    assert_right(clone, branch)


def test_default_branch_that_nothing_names_is_not_compared_with_itself(origin):
    git(origin, "branch", "-m", "trunk")
    git(origin, "switch", "change")
    assert Planned(diff(origin, "--base", "trunk")).changes == CHANGES
    assert "what is committed on it is not planned" in diff(origin).stderr


def test_no_commits_yet(repo):
    repo.write(START)
    assert generated(repo.path) == ["cart", "red", "shop"]
    for arguments in ([], ["--base", "main"], ["--base", "HEAD"]):
        result = diff(repo.path, *arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "commit" in result.stderr


def test_no_remote(tmp_path):
    repo = change(GitOps(tmp_path, url=None).start(START))
    repo.commit()
    assert_right(repo.path)


def test_no_remote_and_no_word_on_the_url(tmp_path):
    files = {name: content for name, content in START.items() if name != "appsetctl.yaml"}
    repo = change(GitOps(tmp_path, url=None).start(files))
    for command in ("generate", "diff"):
        result = repo.run(command)
        assert (result.exit_code, "--repo" in result.stderr) == (2, True)


@pytest.fixture
def with_submodule(repo, tmp_path):
    """`apps` is a submodule, and the change moves it to a commit without apps/shop."""
    inner = GitOps(tmp_path / "inner").write(apps("cart", "shop", folder="."))
    inner.commit()
    repo.write({name: content for name, content in START.items() if not name.startswith("apps/")})
    git(repo.path, "submodule", "add", inner.path.as_uri(), "apps")
    git(repo.path, "add", "-A")
    git(repo.path, "commit", "-m", "Start")
    git(repo.path, "switch", "-c", "change")
    inner.remove("shop").commit()
    git(repo.path / "apps", "pull")
    git(repo.write({"teams/a.yaml": "team: blue"}).path, "commit", "-am", "Change")
    git(repo.path, "switch", "main")
    return repo.path


def test_submodule(with_submodule):
    assert_right(cloned(with_submodule, "-b", "change", "--recurse-submodules"))


@pytest.mark.parametrize("options", ["", "--recurse-submodules --shallow-submodules"])
def test_submodule_that_is_not_all_there_is_unknown(with_submodule, options):
    clone = cloned(with_submodule, "-b", "change", *options.split())
    planned = Planned(diff(clone, "--base", "main"))
    assert (planned.exit_code, planned.statuses["apps"]) == (2, "unknown")
    assert planned.changes == ["create blue", "destroy red"]
    assert run("generate", cwd=clone).exit_code == (0 if options else 2)
