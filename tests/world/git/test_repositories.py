import pytest

from appsetctl.model.errors import ArgoCDError, CannotPredict, MissingData
from appsetctl.world.git.repositories import Repositories
from appsetctl.world.git.tree import MemoryTree
from tests.support.real_git import git
from tests.support.repositories import URL, Repository

OTHER = "https://git.example.com/acme/other.git"


def repositories(*implicit, named=None, target=None, complete=False):
    return Repositories(
        named or {},
        implicit,
        target_branch=target,
        complete=complete,
        current_folder=next(iter(implicit), None),
    )


def mark(found, revision, url=URL):
    return found.tree(url, revision).read("mark").decode()


def with_revisions(repository):
    """Each revision's file `mark` holds its name."""
    commits = {}
    for ref in [
        "tags/v1.0.0",
        "tags/v1.2.0",
        "tags/v2.0.0",
        "remotes/origin/staging",
        "heads/staging",
        "pull/1/head",
    ]:
        commits[ref] = repository.write({"mark": ref}).commit()
        repository.set_ref(f"refs/{ref}", commits[ref])
    repository.write({"mark": "main"}).commit()
    repository.write({"mark": "working"})
    return commits


def test_revisions(repository):
    commit = with_revisions(repository)["tags/v1.0.0"]
    expected = {
        **dict.fromkeys(["", "HEAD", "main", "refs/heads/main"], "working"),
        **dict.fromkeys(["staging", "refs/heads/staging"], "remotes/origin/staging"),
        **dict.fromkeys(["v1.0.0", "refs/tags/v1.0.0", commit, commit[:7], "<1.1"], "tags/v1.0.0"),
        **dict.fromkeys(["refs/pull/1/head", "pull/1/head"], "pull/1/head"),
        "1.x": "tags/v1.2.0",
        "*": "tags/v2.0.0",
    }
    found = repositories(repository.path)
    assert {revision: mark(found, revision) for revision in expected} == expected


@pytest.mark.parametrize(
    "revision", ["gone", "origin/staging", "tags/v1.0.0", "1.0.0", "^3", "HEAD~1", "a" * 40]
)
def test_an_absent_revision(repository, revision):
    with_revisions(repository)
    with pytest.raises(MissingData) as caught:
        repositories(repository.path).tree(URL, revision)
    assert caught.value.code == "missing-revision"
    assert "git fetch" in caught.value.fix
    with pytest.raises(ArgoCDError, match="unable to resolve"):
        repositories(repository.path, complete=True).tree(URL, revision)


def test_a_shallow_clone_is_never_complete(repository, tmp_path):
    repository.commit()
    git(tmp_path, "clone", "--depth=1", repository.path.as_uri(), "ci")
    with pytest.raises(MissingData, match="shallow"):
        repositories(named={URL: tmp_path / "ci"}, complete=True).tree(URL, "staging")


def test_a_name_that_is_a_branch_and_a_tag(repository):
    repository.tag("prod").commit()
    repository.branch("prod")
    with pytest.raises(CannotPredict, match="both a branch and a tag"):
        repositories(repository.path).tree(URL, "prod")


def test_an_absent_repository(repository):
    with pytest.raises(MissingData) as caught:
        repositories(repository.path, complete=True).tree(OTHER.replace("//", "//token@"), "main")
    assert caught.value.code == "missing-repository"
    assert f"--repo {OTHER}=DIR" in caught.value.fix
    assert "token" not in caught.value.message


def test_clones_are_shared_and_named_ones_win(repository, tmp_path):
    found = repositories(repository.path / "apps", named={OTHER: repository.path})
    clone = found.clone_at(repository.path / "ops")
    assert found.clone_for("git@git.example.com:Acme/gitops") is found.clone_for(OTHER) is clone
    (tmp_path / "plain").mkdir()
    assert repositories(repository.path, named={URL: tmp_path / "plain"}).tree(URL, "v9").files() == ()


def test_instead_of(tmp_path):
    Repository(tmp_path, url="work:gitops")
    with (tmp_path / ".git/config").open("a") as config:
        config.write('[url "https://git.example.com/acme/"]\ninsteadOf = work:\n')
    assert repositories(tmp_path).clone_for(URL).root == tmp_path


def test_the_target_branch_is_for_the_current_folders_clone(repository, tmp_path):
    other = Repository(tmp_path / "other", url=OTHER)
    with_revisions(repository)
    with_revisions(other)
    found = repositories(repository.path, other.path, target="staging")
    assert [mark(found, revision) for revision in ("staging", "main", "HEAD")] == ["working", "main", "main"]
    assert [mark(found, revision, OTHER) for revision in ("staging", "main")] == [
        "remotes/origin/staging",
        "working",
    ]
    assert mark(repositories(named={OTHER: other.path}, target="staging"), "staging", OTHER) == "working"


def test_a_detached_checkout_with_no_branches(repository):
    repository.write({".git/HEAD": repository.head(), "mark": "working"}).remove(".git/refs/heads/main")
    assert (
        mark(repositories(repository.path), "HEAD")
        == mark(repositories(repository.path), "main")
        == "working"
    )
    assert mark(repositories(repository.path, target="master"), "HEAD") == "working"
    with pytest.raises(MissingData, match="no revision HEAD"):
        repositories(repository.path, target="staging").tree(URL, "HEAD")


def test_a_bare_clone_stands_for_the_target_branch(repository, tmp_path):
    with_revisions(repository)
    git(tmp_path, "clone", "--bare", repository.path, "bare.git")
    found = repositories(named={URL: tmp_path / "bare.git"}, target="staging")
    assert [mark(found, revision) for revision in ("staging", "HEAD")] == ["heads/staging", "main"]


def test_moving_a_clone_moves_only_its_target_branch(repository):
    with_revisions(repository)
    found = repositories(repository.path)
    clone = found.clone_for(URL)
    assert mark(found, "main") == "working"
    view = found.moved(clone, MemoryTree({"mark": b"moved"}))
    assert [mark(view, "main"), mark(view, "v1.0.0"), mark(found, "HEAD")] == [
        "moved",
        "tags/v1.0.0",
        "working",
    ]
    follows = [found.follows_target(URL, revision, clone) for revision in ("HEAD", "main", "staging", "gone")]
    assert follows == [True, True, False, False]
    assert not found.follows_target(OTHER, "main", clone)


def test_a_named_folder_inside_a_clone_moves_with_it(repository):
    found = repositories(repository.path, named={OTHER: repository.path / "apps"})
    clone = found.clone_at(repository.path)
    assert found.follows_target(OTHER, "main", clone)
    assert found.moved(clone, MemoryTree({"apps/old/a": b""})).tree(OTHER, "main").files() == ("old/a",)
