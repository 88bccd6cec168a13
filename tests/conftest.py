import pytest
from hypothesis import HealthCheck, settings

from tests.support.gitops import GitOps

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    return GitOps(tmp_path / "gitops")
