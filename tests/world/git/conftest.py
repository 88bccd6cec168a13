import os

import pytest

from tests.support.repositories import Repository


@pytest.fixture(autouse=True)
def no_user_configuration(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "configuration"))


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "gitops")
    repository.write(
        {"apps/cart/app.yaml": "a: 1\n", "apps/shop/app.yaml": "b: 2\n", "ops/dns.yaml": "c: 3\n"}
    )
    repository.commit()
    return repository
