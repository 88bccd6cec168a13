import pytest

from tests.support.folders import write_files
from tests.support.gitops import application, apps, appset, clusters, config, elements


@pytest.fixture
def outside(tmp_path):
    """A folder beside the repository. Whichever of its files is read, the word `private` gets printed."""
    live = application("private", "x")
    owner = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "name": "apps"}
    live["metadata"]["ownerReferences"] = [{**owner, "controller": True}]
    patch = {**appset(), "spec": {"template": {"metadata": {"name": "private"}}}}
    files = {
        "sets/set.yaml": appset("private", elements("private")),
        "sets/kustomization.yaml": "resources: [set.yaml]",
        "world/clusters.yaml": clusters("private"),
        "live/live.yaml": live,
        "appsetctl.yaml": config(private=True),
        "values.yaml": "name: private",
        "patch.yaml": patch,
        **apps("private"),
    }
    return write_files(tmp_path / "outside", files)
