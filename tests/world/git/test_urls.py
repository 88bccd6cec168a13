import pytest

from appsetctl.world.git.urls import canonical_url, without_credentials


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/fleet",
        "https://GitHub.com/Acme/Fleet.git/",
        " http://github.com:80/acme/fleet.git ",
        "https://user:secret@github.com/acme/fleet.git",
        "git@github.com:acme/fleet.git",
        "github.com:/acme/fleet",
        "ssh://git@github.com:2222/acme/fleet.git",
        "ssh://git@github.com:acme/fleet.git",
        "ssh://git@ssh.github.com:443/acme/fleet.git",
    ],
)
def test_spellings_of_one_url(url):
    assert canonical_url(url) == "github.com/acme/fleet"


def test_azure_has_other_paths_over_ssh():
    https = canonical_url("https://acme@dev.azure.com/acme/ops/_git/fleet")
    assert https == canonical_url("git@ssh.dev.azure.com:v3/acme/ops/fleet")


def test_other_repositories_stay_apart():
    urls = ["https://a.com/x/y", "https://b.com/x/y", "https://a.com/x/y2", "/srv/x/y", "git@a.com:1/x/y"]
    assert len(set(map(canonical_url, urls))) == len(urls)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://token@host/a.git", "https://host/a.git"),
        ("https://user:p@ss@host:8443/a.git", "https://host:8443/a.git"),
        ("https://user:pa/ss@host/a.git", "https://host/a.git"),
        ("https://host/a.git?access_token=secret", "https://host/a.git"),
        ("ssh://git:secret@host/a.git", "ssh://host/a.git"),
        ("user:secret@host:a.git", "host:a.git"),
        ("ssh://git@host/a.git", "ssh://git@host/a.git"),
        ("git@host:a.git", "git@host:a.git"),
        ("https://host:8443/@team/a.git", "https://host:8443/@team/a.git"),
    ],
)
def test_credentials_are_dropped(url, shown):
    assert without_credentials(url) == shown
