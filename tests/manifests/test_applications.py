import pytest

from appsetctl.manifests.applications import as_stored
from appsetctl.model.errors import ArgoCDError


def test_only_what_go_keeps_is_stored():
    live = {
        "metadata": {"name": "a", "labels": {}, "annotations": {"b": ""}, "uid": "1", "managedFields": [{}]},
        "spec": {
            "source": {"path": "", "tagPrefix": "v", "directory": {"recurse": False, "jsonnet": {}}},
            "syncPolicy": {"automated": {"prune": False}, "retry": {"limit": 0}, "syncOptions": None},
            "revisionHistoryLimit": 0,
            "colour": "blue",
        },
        "status": {"sync": {}},
        "operation": {},
    }
    assert as_stored(live) == {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": "a", "annotations": {"b": ""}},
        "spec": {
            "source": {"repoURL": "", "tagPrefix": "v", "directory": {}},
            "syncPolicy": {"automated": {"prune": False}, "retry": {}},
            "revisionHistoryLimit": 0,
            "destination": {},
            "project": "",
        },
    }


def test_a_wrong_type_names_its_place():
    with pytest.raises(ArgoCDError, match="must be a string, not a number") as caught:
        as_stored({"spec": {"sources": [{}, {"targetRevision": 1.1}]}})
    assert caught.value.key_path == ("spec", "sources", 1, "targetRevision")
