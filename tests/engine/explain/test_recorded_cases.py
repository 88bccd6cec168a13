"""`explain` tells of the Applications that real Argo CD made, and finds a source for each part of them."""

import pytest

from appsetctl.engine import api
from appsetctl.engine.explain.explanation import explain
from appsetctl.report.explain_json import explanation_json
from appsetctl.report.explain_text import explanation_text
from appsetctl.report.terminal import Terminal
from tests.conformance.casefile import find_cases

CASES = [
    case
    for case in find_cases()
    if not case.is_of_templates and "create" in case.expected.get("reconcile", {})
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_created_application(case, tmp_path):
    arguments = case.write_world(tmp_path)
    repos = dict(
        each.removeprefix("--repo=").split("=", 1) for each in arguments if each.startswith("--repo=")
    )
    created = case.expected["reconcile"]["create"]
    with api.load("appset.yaml", repos=repos, fixtures=["fixtures"], complete=True, cwd=tmp_path) as project:
        of_set = explain(project, project.admissions[0].application_set.name)
        of_application = explain(project, created[0])
    assert set(created) <= set(of_set.sets[0].applications)
    [explained] = of_application.applications
    assert not [each for each in explained.parameters if each.origin.startswith("a write by")]
    assert not [each for each in explained.fields if each.value and each.note == "written even when empty"]
    for explanation in (of_set, of_application):
        assert created[0] in explanation_json(explanation)
        assert "Deletion" in explanation_text(explanation, Terminal())
