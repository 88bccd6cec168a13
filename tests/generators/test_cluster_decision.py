from functools import partial

import pytest

from appsetctl.generators import cluster_decision
from appsetctl.model.errors import ArgoCDError, MissingData
from tests.support.fixture_worlds import PLACEMENT, Trial, placement, secret

trial = partial(Trial, cluster_decision, "clusterDecisionResource")
SPEC = {"configMapRef": "placement", "name": "web"}
DECIDED = placement({"clusters": [{"clusterName": "a"}, {"clusterName": "gone"}]})


@pytest.mark.parametrize(
    ("fixtures", "command"),
    [([], "configmap placement"), ([PLACEMENT], "placements.example.com"), ([PLACEMENT, DECIDED], "secrets")],
)
def test_missing_data(fixtures, command):
    with pytest.raises(MissingData) as caught:
        trial(SPEC, *fixtures).parameters()
    assert command in caught.value.fix


def test_clusters_on_either_side_only():
    run = trial(SPEC, PLACEMENT, DECIDED, secret("a"), secret("b"))
    assert (run.each("name"), run.notices()) == (["a"], ["unknown-cluster"])
    assert run.rejections() == {
        "b": "no decision names it",
        "in-cluster": "no decision names it",
        "gone": "Argo CD has no such cluster",
    }


def test_name_beside_an_empty_selector_is_an_error():
    with pytest.raises(ArgoCDError, match="both"):
        trial(SPEC | {"labelSelector": {"matchLabels": {}}}).parameters()


@pytest.mark.parametrize("status", [{"other": []}, {"clusters": ["a"]}, {"clusters": None}, "text"])
def test_a_status_without_the_list_crashes_argo_cd(status):
    with pytest.raises(ArgoCDError, match="crashes"):
        trial(SPEC, PLACEMENT, placement(status), secret("a")).parameters()
