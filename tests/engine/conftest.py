import pytest

from tests.support.gitops import GitOps


@pytest.fixture
def repo(tmp_path):
    return GitOps(tmp_path / "gitops")
