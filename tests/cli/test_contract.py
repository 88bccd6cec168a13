"""Exit codes, streams and usage."""

import json

import pytest

from tests.support.gitops import apps, appset, as_text, elements, fleet_set

GOOD = appset("good", elements("a"))
FROZEN = appset("frozen", elements("b"), app="{{ .path.basename | nosuch }}")


def test_standard_input(repo):
    assert repo.run("generate", "-", "-o", "name", stdin=as_text(GOOD)).stdout == "a\n"


def test_other_sets_are_still_printed_and_two_wins_over_three(repo):
    repo.write({"sets.yaml": [GOOD, FROZEN]})
    result = repo.run("generate", "-o", "json")
    assert (result.exit_code, [item["metadata"]["name"] for item in result.json]) == (3, ["a"])
    result = repo.write({"fleet.yaml": fleet_set(), **apps("c")}).run("generate", "-o", "json")
    assert (result.exit_code, len(result.json)) == (2, 1)


def test_missing_data_is_never_an_empty_result(repo):
    result = repo.write({"fleet.yaml": fleet_set(), **apps("c")}).run("generate", "-o", "json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "kubectl get secret" in result.stderr


def test_broken_set_in_a_folder_is_not_passed_over(repo):
    repo.write({"good.yaml": GOOD, "bad.yaml": as_text(FROZEN) + "  - [", "noise.yaml": "a: ["})
    result = repo.run("generate", "-o", "name")
    assert (result.exit_code, result.stdout) == (2, "a\n")
    assert "bad.yaml" in result.stderr
    assert "noise.yaml" not in result.stderr


def test_template_error_names_the_line_and_the_element(repo):
    text = as_text(
        appset(generator=elements("a", "b"), app='{{ if eq .path.basename "b" }}{{ fail "no" }}{{ end }}')
    )
    line = next(number for number, content in enumerate(text.split("\n"), 1) if "fail" in content)
    result = repo.write({"set.yaml": text}).run("generate")
    assert f"set.yaml:{line}:" in result.stderr
    assert "path.basename=b" in result.stderr


def test_generate_only_warns_of_what_the_controller_finds(repo):
    repo.write({"set.yaml": appset(generator=elements("a", "a", "B")), "live.json": "[]"})
    result = repo.run("generate", "set.yaml")
    assert result.exit_code == 0
    assert "duplicate-name" in result.stderr
    assert "invalid-metadata" in result.stderr
    assert repo.run("diff", "set.yaml", "--current", "live.json").exit_code == 3


def test_several_reports_from_one_run(repo):
    repo.write({"set.yaml": GOOD, "live.json": "[]"})
    reports = ("--report", "json=out/plan.json", "--report", "markdown=out/plan.md")
    result = repo.run("diff", "set.yaml", "--current", "live.json", *reports)
    assert "create a" in result.stdout
    assert json.loads((repo.path / "out/plan.json").read_text())["summary"]["create"] == 1
    assert sorted(path.name for path in (repo.path / "out").iterdir()) == ["plan.json", "plan.md"]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("diff", "--fail-on", "destory"), "destroy"),
        (("diff", "--fail-on", "never,delete"), "never"),
        (("diff", "--report", "pdf=x"), "markdown"),
        (("diff", "--policy", "none"), "create-only"),
        (("generate", "--repo", "no-folder"), "URL=DIR"),
        (("generate", "--set", "nothing"), "good"),
        (("generate", "-o", "xml"), "yaml"),
        (("generate", "absent.yaml"), "absent.yaml"),
        (("generate", "--config", "absent.yaml"), "absent.yaml"),
        (("generate", "--fixtures", "absent"), "absent"),
    ],
)
def test_bad_usage_is_exit_two_with_a_way_out(repo, arguments, hint):
    result = repo.write({"set.yaml": GOOD}).run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr
