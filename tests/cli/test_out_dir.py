from pathlib import Path

import pytest

from tests.support.gitops import appset, elements


def generate(repo, *names, **options):
    repo.write({"set.yaml": appset(generator=elements(*names), **options)})
    return repo.run("generate", "--out-dir", "out")


def contents(repo):
    return {path.name: path.read_bytes() for path in (repo.path / "out").iterdir()}


def test_output_reads_back_as_current_and_is_not_discovered(repo):
    assert generate(repo, "a", "b").exit_code == 0
    assert sorted(contents(repo)) == ["a.yaml", "b.yaml"]
    assert repo.run("diff", "--current", "out").exit_code == 0
    assert repo.start({}).remove("out").diff().changes == []


def test_removes_only_what_it_wrote(repo):
    generate(repo, "a", "b")
    repo.write({"out/mine.yaml": "x: 1\n", "out/copy.yaml": contents(repo)["b.yaml"]})
    generate(repo, "a")
    assert sorted(contents(repo)) == ["a.yaml", "copy.yaml", "mine.yaml"]


def test_never_overwrites_someone_elses_file(repo):
    result = generate(repo.write({"out/b.yaml": "mine"}), "a", "b")
    assert (result.exit_code, contents(repo)) == (2, {"b.yaml": b"mine"})


def test_failed_set_leaves_the_folder_as_it_was(repo):
    generate(repo, "a")
    before = contents(repo)
    assert generate(repo, "b", app="{{ fail `no` }}").exit_code == 3
    assert contents(repo) == before


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(("method", "survivals"), [("write_bytes", 1), ("replace", 1), ("replace", 3)])
def test_fault_half_way_leaves_the_folder_as_it_was(repo, monkeypatch, fault, method, survivals):
    generate(repo, "a", "b")
    before = contents(repo)
    repo.write({"set.yaml": appset(generator=elements("b", "c"), template={"spec": {"project": "new"}})})
    real, calls = getattr(Path, method), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == survivals + 1:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)
    assert repo.run("generate", "--out-dir", "out").exit_code in (2, 130)
    assert contents(repo) == before


def test_no_name_leaves_the_folder_or_hides_another(repo):
    names = ["../escape", "/etc/x", "a\\b", "..", "", "twin", "twin", "TWIN", "con", "x" * 300]
    assert generate(repo, *names).exit_code == 0
    assert len(contents(repo)) == len(names)
    assert sorted(path.name for path in repo.path.iterdir()) == [".git", "out", "set.yaml"]
