import pytest

from tests.support.fixture_worlds import manifest, matrix
from tests.support.gitops import apps, appset, clusters, directories, elements, fleet_set


def counts(branch):
    return branch["kind"], branch["state"], branch["yielded"], [counts(each) for each in branch["generators"]]


def test_tree_has_what_leaves_each_generator(explain):
    fleet = [clusters("eu", "us"), clusters("dev", env="dev")]
    [explained] = explain(fleet_set(), apps("a", "b"), fleet)("apps", "-o", "json").json["applicationSets"]
    [top] = explained["generators"]
    assert counts(top) == ("matrix", "ran", 4, [("git", "ran", 2, []), ("clusters", "ran", 4, [])])
    assert [each["application"] for each in top["parameterSets"]] == ["a-eu", "a-us", "b-eu", "b-us"]
    assert [each["from"] for each in top["generators"][1]["leftOut"]] == ["cluster dev", "cluster in-cluster"]


def test_tree_names_what_an_exclude_and_a_selector_drop(explain):
    generator = directories() | {"selector": {"matchLabels": {"path.basename": "a"}}}
    generator["git"]["directories"].append({"path": "apps/c", "exclude": True})
    text = explain(appset(generator=generator), apps("a", "b", "c"))("apps").stdout
    assert "2 out, 1 past the selector" in text
    assert "directory apps/b  dropped: the selector asks for path.basename=a" in text
    assert "directory apps/c  dropped: the exclude `apps/c` drops it" in text


@pytest.mark.parametrize(
    "breakage",
    [
        {"app": "{{ .path.basename "},
        {"app": "{{ nothing }}"},
        {"templatePatch": "spec: [{{ .path.basename }}"},
        {"template": {"spec": {"syncPolicy": {"automated": {"prune": "{{ .prune }}"}}}}},
    ],
    ids=["syntax", "function", "patch", "refused"],
)
def test_broken_template_still_shows_the_parameters(explain, breakage):
    result = explain(appset(**breakage), apps("a", "b"))("apps")
    assert (result.exit_code, "error[" in result.stderr) == (3, True)
    assert "directory apps/b" in result.stdout
    assert 'path.basename: "a"' in result.stdout


@pytest.mark.parametrize(
    ("generator", "state", "exit_code"),
    [
        (directories(url="https://git.example.com/other.git"), "unknown", 2),
        ({"list": {"elements": [1]}}, "failed", 3),
    ],
)
def test_generator_without_a_result(explain, generator, state, exit_code):
    result = explain(manifest(matrix(generator, elements("a"))))("demo", "-o", "json")
    [top] = result.json["applicationSets"][0]["generators"]
    assert result.exit_code == exit_code
    assert [each["state"] for each in (top, *top["generators"])] == [state, state, "not run"]


def test_text_is_folded_and_json_is_whole(explain):
    run = explain(appset(generator=elements(*(f"app{number}" for number in range(50)))))
    assert "… and 44 more" in run("apps").stdout
    assert len(run("apps", "-o", "json").json["applicationSets"][0]["generators"][0]["parameterSets"]) == 50
