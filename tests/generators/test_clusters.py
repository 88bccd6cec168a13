from functools import partial

import pytest

from appsetctl.generators import clusters
from appsetctl.model.errors import MissingData
from tests.support.fixture_worlds import Trial, config_map, own, secret

trial = partial(Trial, clusters, "clusters")


def test_absent_clusters_are_missing_data_unless_complete():
    with pytest.raises(MissingData) as caught:
        trial({}, config_map("argocd-cmd-params-cm", {}, "gitops")).parameters()
    assert caught.value.code == "missing-clusters"
    assert "kubectl get secrets -n gitops" in caught.value.fix
    assert trial({}, complete=True).each("name") == ["in-cluster"]


def test_rejections():
    spec = {"selector": {"matchLabels": {"env": "prod"}}}
    fleet = [secret("a", labels={"env": "prod"}), secret("b", labels={"env": "dev"}), secret("c")]
    assert trial(spec, *fleet).rejections() == {
        "b": "the selector asks for env=prod, and the cluster has env=dev",
        "c": "the selector asks for env=prod, and the cluster has no label env",
        "in-cluster": "any selector leaves out the local cluster, unless it has a Secret",
    }


def test_chance_is_noticed():
    namesake = secret("b") | {"stringData": {"name": "a"}}
    assert trial({}, secret("a"), namesake).notices() == ["random-result"]
    assert trial({"flatList": True}, secret("a"), secret("b")).notices() == ["random-result"]
    assert trial({"flatList": True}, secret("a")).notices() == []


def test_stand_ins_are_noticed():
    fixture = own("Clusters", items=[{"name": "a", "server": "https://a", "standIn": True}])
    assert trial({}, fixture).notices() == ["stand-in"]


def test_each_run_has_its_own_parameters():
    run = trial({}, secret("a"))
    run.parameters()[0]["metadata"]["labels"].clear()
    assert run.parameters()[0]["metadata"]["labels"]
