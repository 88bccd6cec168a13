import pytest

from tests.support.fixture_worlds import own
from tests.support.gitops import config


@pytest.fixture
def explain(repo):
    """Writes a set, with more files and fixtures, and returns a function that runs `explain` there."""

    def prepare(application_set, files=None, fixtures=None):
        world = {"world.yaml": fixtures or [own("Clusters", items=[])]}
        settings = {"appsetctl.yaml": config(paths=["set.yaml"], fixtures=["world.yaml"])}
        repo.start({"set.yaml": application_set, **world, **settings, **(files or {})})
        return lambda *arguments: repo.run("explain", *arguments)

    return prepare
