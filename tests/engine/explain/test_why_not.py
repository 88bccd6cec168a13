import pytest

from tests.support.fixture_worlds import PLACEMENT, manifest, matrix, own, placement
from tests.support.gitops import URL, apps, clusters, directories

FILES = {
    **apps("a", "old", "a/nested"),
    "envs/prod/config.json": '{"tier": "gold"}',
    "envs/qa/config.yaml": "tier: silver\n",
    "envs/none/config.json": "[]",
    ".gitignore": "apps/local/\n",
}
PULLS = [
    {"number": 1, "branch": "feature/a", "headSHA": "abc", "labels": ["preview"]},
    {"number": 2, "branch": "feature/b", "headSHA": "abc"},
    {"number": 3, "branch": "chore/c", "headSHA": "abc", "labels": ["preview"]},
    {"number": 4, "branch": "feature/d", "headSHA": "abc", "labels": ["preview"], "state": "merged"},
]
REPOSITORIES = [{"name": name, "branches": [{"name": "main", "sha": "abc"}]} for name in ("web", "docs")]
WORLD = [
    clusters("eu"),
    clusters("dev", env="dev"),
    own("PullRequests", provider="github", repository="acme/shop", items=PULLS),
    own("Repositories", provider="github", organization="acme", items=REPOSITORIES),
    PLACEMENT,
    placement({"clusters": [{"clusterName": "eu"}]}),
]

APPS = {
    "git": {
        "repoURL": URL,
        "revision": "main",
        "directories": [{"path": "apps/*"}, {"path": "apps/old", "exclude": True}],
    }
}
ENVS = {"git": {"repoURL": URL, "revision": "main", "files": [{"path": "envs/*/config.json"}]}}
PROD = {"clusters": {"selector": {"matchLabels": {"env": "prod"}}}}
PREVIEWS = {
    "pullRequest": {
        "github": {"owner": "acme", "repo": "shop", "labels": ["preview"]},
        "filters": [{"branchMatch": "^feature/"}],
    }
}
SCAN = {"scmProvider": {"github": {"organization": "acme"}, "filters": [{"repositoryMatch": "^web"}]}}
DECIDED = {"clusterDecisionResource": {"configMapRef": "placement", "name": "web"}}
OVERRIDES = {"list": {"elements": [{"name": "ue", "size": "large"}]}}
MERGED = {"merge": {"mergeKeys": ["name"], "generators": [PROD, OVERRIDES]}}
BY_TIER = matrix(ENVS, {"clusters": {"selector": {"matchLabels": {"env": "{{ .tier }}"}}}})


def findings(explain, generator, thing, exit_code=0):
    run = explain(manifest(generator, name="app"), FILES, WORLD)
    result = run("demo", "--why-not", thing, "-o", "json")
    assert result.exit_code == exit_code, result.stderr
    found = result.json["whyNot"][0]["findings"]
    assert (found[0]["reason"] or found[0]["application"]) in run("demo", "--why-not", thing).stdout
    return found


@pytest.mark.parametrize(
    ("generator", "thing", "subject", "reason"),
    [
        (APPS, "apps/old", "directory apps/old", "the exclude `apps/old`"),
        (APPS, "./apps/old/", "directory apps/old", "the exclude `apps/old`"),
        (APPS, "old", "directory apps/old", "the exclude `apps/old`"),
        (APPS, "apps/a/nested", "directory apps/a/nested", "in `apps/*`, `*` does not cross a slash"),
        (APPS, "envs/qa", "directory envs/qa", "no pattern matches it (`apps/*`)"),
        (ENVS, "envs/qa", "file envs/qa/config.yaml", "the extension is .json, not .yaml"),
        (ENVS, "envs/none/config.json", "file envs/none/config.json", "it holds an empty list"),
        (
            ENVS | {"selector": {"matchLabels": {"tier": "a"}}},
            "envs/prod",
            "file envs/prod/config.json",
            "tier=a, and it has tier=gold",
        ),
        (PROD, "dev", "cluster dev", "asks for env=prod, and the cluster has env=dev"),
        (PROD, "https://dev.example.com", "cluster dev", "asks for env=prod"),
        (PROD, "cluster in-cluster", "cluster in-cluster", "any selector leaves out the local cluster"),
        (PREVIEWS, "2", "pull request #2", "lacks the label preview"),
        (PREVIEWS, "chore/c", "pull request #3", "branchMatch `^feature/`"),
        (PREVIEWS, "https://github.com/acme/shop/pull/4", "pull request #4", "it is merged"),
        (SCAN, "acme/docs", "repository docs", "repositoryMatch `^web`"),
        (DECIDED, "dev", "cluster dev", "no decision names it"),
        (MERGED, "ue", "element {name=ue, size=large}", 'has the merge key {"name":"ue"}'),
        (BY_TIER, "eu", "cluster eu", "asks for env=gold"),
        (BY_TIER, "envs/prod", "file envs/prod/config.json", "leaves nothing to pair it with"),
    ],
)
def test_dropped(explain, generator, thing, subject, reason):
    [finding] = findings(explain, generator, thing)
    assert (finding["verdict"], finding["subject"]) == ("dropped", subject)
    assert reason in finding["reason"]


@pytest.mark.parametrize(
    ("generator", "thing"),
    [
        (APPS, "apps/a"),
        (ENVS, "envs/prod"),
        (PROD, "eu"),
        (PREVIEWS, "#1"),
        (SCAN, "web"),
        (matrix(APPS, PROD), "eu"),
    ],
)
def test_yields(explain, generator, thing):
    assert [(f["verdict"], f["application"]) for f in findings(explain, generator, thing)] == [
        ("yields", "app")
    ]


@pytest.mark.parametrize(
    ("generator", "thing", "reason"),
    [
        (APPS, "apps/olde", "main has no such path; did you mean apps/old?"),
        (APPS, "apps/zzz", "main has no such path"),
        (APPS, "../..", "main has no such path"),
        (PROD, "devv", "the fixtures list no such cluster; did you mean dev?"),
        (OVERRIDES, "larg", "no element has that value; did you mean large?"),
    ],
)
def test_absent(explain, generator, thing, reason):
    assert [(f["verdict"], f["reason"]) for f in findings(explain, generator, thing)] == [("absent", reason)]


@pytest.mark.parametrize(
    ("revision", "directory", "reason"),
    [("main", "local", "git would not commit it"), ("v1", "new", "on disk, but not in v1")],
)
def test_on_disk_and_not_in_git(explain, repo, revision, directory, reason):
    run = explain(manifest(directories(revision=revision), name="{{ .path.basename }}"), FILES)
    repo.tag("v1")
    repo.write(apps(directory))
    assert reason in run("demo", "--why-not", f"apps/{directory}").stdout


def test_missing_data_is_no_verdict(explain):
    elsewhere = directories(url="https://git.example.com/other.git")
    assert [finding["verdict"] for finding in findings(explain, elsewhere, "apps/a", 2)] == ["undecided"]
