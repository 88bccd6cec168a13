from pathlib import Path

import pytest

import appsetctl
from tests.support.gitops import apps, appset

EXAMPLES = Path(__file__).parents[2] / "fixtures"


def test_every_exported_name_exists():
    assert all(getattr(appsetctl, name) is not None for name in appsetctl.__all__)
    with pytest.raises(AttributeError):
        _ = appsetctl.nothing


def test_generate():
    with appsetctl.load(cwd=EXAMPLES / "merge") as project:
        generation = appsetctl.generate(project)
    retentions = {a.name: a.sources[0]["helm"]["parameters"][0]["value"] for a in generation.applications}
    assert retentions == {
        "monitoring-prod-eu": "90d",
        "monitoring-prod-us": "15d",
        "monitoring-staging": "15d",
    }


def test_plan_against_an_export_under_a_policy():
    with appsetctl.load("argocd", cwd=EXAMPLES / "directories", policy="create-only") as project:
        plan = appsetctl.plan(project, current="current.yaml", fail_on="destroy")
    assert [(change.action, change.name) for change in plan.changes] == [("create", "shop-demo")]
    assert plan.exit_code == appsetctl.ExitCode.DONE


def test_plan_from_a_base_in_another_folder(repo):
    repo.start({"set.yaml": appset(), **apps("a", "b")}).remove("apps/a")
    with appsetctl.load(cwd=repo.path) as project:
        [change] = appsetctl.plan(project, base="main").changes
    assert (change.name, change.cascade, change.cause) == ("a", True, "apps/a was removed")


def test_no_answer_is_an_exception(tmp_path):
    with (
        appsetctl.load(cwd=tmp_path) as project,
        pytest.raises(appsetctl.CannotPredict, match="no ApplicationSet"),
    ):
        appsetctl.generate(project)
