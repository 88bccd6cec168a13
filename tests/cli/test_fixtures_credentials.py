"""A token in every place of a kubectl dump reaches no output."""

import json

import pytest

from appsetctl.manifests.writer import dump_yaml
from tests.support.cli import run
from tests.support.fixture_worlds import config_map, encoded, manifest, secret

TOKEN = "planted-7f3a9c1e5b"
COPY = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps({"stringData": {"config": TOKEN}})}
CONFIG = {
    "bearerToken": TOKEN,
    "password": f"{TOKEN}-password",
    "proxyUrl": f"http://user:{TOKEN}@proxy.example.com",
    "tlsClientConfig": {key: encoded(TOKEN + key) for key in ("caData", "certData", "keyData")},
    "execProviderConfig": {"args": ["--token", f"{TOKEN}-argument"], "env": {"API_KEY": f"{TOKEN}-env"}},
}


def dump():
    annotations = COPY | {"backup": json.dumps(CONFIG), "encoded": encoded(json.dumps(CONFIG)), "team": "web"}
    cluster = secret(
        "prod",
        labels={"copy": TOKEN},
        annotations=annotations,
        server=f"https://user:{TOKEN}@prod.example.com",
        config=CONFIG,
        extra=TOKEN,
    )
    cluster["metadata"]["managedFields"] = [{"manager": TOKEN}]
    cluster["stringData"] = {"token": TOKEN}
    repository = secret("repo", labels={"argocd.argoproj.io/secret-type": "repository"}, password=TOKEN)
    project = {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "AppProject",
        "metadata": {"name": "default", "annotations": COPY},
        "spec": {
            "description": TOKEN,
            "sourceRepos": ["*", f"https://{TOKEN}@git.example.com/*"],
            "destinations": [{"server": "*", "namespace": "*"}],
            "roles": [{"jwtTokens": [{"id": TOKEN}]}],
        },
        "status": {"jwtTokensByRole": {"ci": TOKEN}},
    }
    settings = config_map("argocd-cmd-params-cm", {"otlp.headers": TOKEN})
    settings["metadata"]["annotations"] = COPY
    plugin = config_map("plugin", {"baseUrl": f"https://plugin?key={TOKEN}", "token": TOKEN})
    return {"apiVersion": "v1", "kind": "List", "items": [cluster, repository, project, settings, plugin]}


@pytest.fixture
def folder(tmp_path):
    selector = {"matchExpressions": [{"key": "env", "operator": "DoesNotExist"}]}
    printing = manifest(
        {"clusters": {"selector": selector}}, out="{{ toJson . }} {{ .metadata.annotations }}"
    )
    (tmp_path / "set.yaml").write_text(dump_yaml(printing))
    (tmp_path / "dump.yaml").write_text(dump_yaml(dump()))
    (tmp_path / "current.json").write_text("[]")
    return tmp_path


def assert_clean(result):
    for text in (TOKEN, encoded(TOKEN)[:20], encoded(json.dumps(CONFIG))[:40], "last-applied"):
        assert text not in result.output


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("generate -o yaml", "team:web"),
        ("generate -o wide", "prod"),
        *(
            (f"diff --current current.json -o {form}", "prod")
            for form in ("text", "json", "markdown", "html")
        ),
        ("explain prod", "team"),
        ("explain prod -o json", "team"),
        ("lint --notes -o json", "problems"),
        ("fixtures scaffold", "lack no fixtures"),
    ],
)
def test_command(command, shown, folder):
    result = run(*command.split(), "set.yaml", "--fixtures", "dump.yaml", cwd=folder)
    assert shown in result.stdout, result.stderr
    assert_clean(result)


@pytest.mark.parametrize("write", [dump_yaml, json.dumps])
def test_import(write):
    result = run("fixtures", "import", "-", stdin=write(dump()))
    assert (result.exit_code, "team: web" in result.stdout) == (0, True)
    assert_clean(result)


def test_argocd_cluster_list():
    listed = {"name": "prod", "server": "https://prod", "config": CONFIG, "annotations": {"copy": TOKEN}}
    result = run("fixtures", "import", "-", stdin=json.dumps([listed]))
    assert "name: prod" in result.stdout
    assert_clean(result)


@pytest.mark.parametrize(
    "line",
    [
        'config: "{0}',
        "config: {0}: x: y",
        "config: *{0}",
        "config: !!int {0}",
        "config: [{0}]",
        "config: {{{{{0}}}}}",
    ],
)
def test_error_in_a_broken_dump(line, folder):
    text = dump_yaml(secret("prod")) + f"stringData:\n  {line.format(TOKEN)}\n"
    (folder / "dump.yaml").write_text(text)
    for command in ("fixtures import dump.yaml", "generate set.yaml --fixtures dump.yaml"):
        result = run(*command.split(), cwd=folder)
        assert result.exit_code == 2
        assert_clean(result)
