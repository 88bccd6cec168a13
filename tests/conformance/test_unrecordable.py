"""Where a recording has no steady answer, or the lab none at all, appsetctl must say so."""

import pytest

from appsetctl.manifests.writer import dump_yaml_stream
from tests.conformance.casefile import GIT_HOST, Case
from tests.support import cli
from tests.support.fixture_worlds import config_map, controller, manifest, own, secret

ONE = {"list": {"elements": [{"name": "a"}]}}
FILES = {"git": {"repoURL": f"{GIT_HOST}/deploy.git", "revision": "main", "files": [{"path": "*.yaml"}]}}
CLASH = {"name": "a", "b.c": "1", "b": {"c": "2"}}
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 8\n"


@pytest.fixture
def plan(tmp_path):
    def run(application_set, *fixtures, file="name: a\n"):
        files = {"appset.yaml": dump_yaml_stream([application_set]), "git/deploy/a.yaml": file}
        files |= {"fixtures/world.yaml": dump_yaml_stream(fixtures)} if fixtures else {}
        inputs = Case(tmp_path, "", files).write_world(tmp_path)
        return cli.run("diff", *inputs, "--current", "current", "-o", "json", cwd=tmp_path)

    return run


def said(done, code):
    return "".join(problem["message"] for problem in done.json["problems"] if problem["code"] == code)


def patched(text):
    application_set = manifest(ONE)
    application_set["spec"]["templatePatch"] = text
    return application_set


@pytest.mark.parametrize("generator", [FILES, {"plugin": {"configMapRef": {"name": "p"}}}])
def test_a_dotted_and_a_nested_key_flatten_at_random(plan, generator):
    output = own("PluginOutput", configMap="p", responses=[{"parameters": [CLASH]}])
    done = plan(manifest(generator, name="a", go_template=False), output, file=dump_yaml_stream([CLASH]))
    assert "`b.c`" in said(done, "random-result")


@pytest.mark.parametrize(("key", "is_random"), [("b.c", True), ("name", False)])
def test_a_selector_is_random_only_on_the_key_that_clashes(plan, key, is_random):
    done = plan(manifest({"list": {"elements": [CLASH]}, "selector": {"matchLabels": {key: "a"}}}))
    assert bool(said(done, "random-result")) == is_random


def test_a_file_in_git_lfs_is_not_predicted(plan):
    done = plan(manifest(FILES), file=LFS_POINTER)
    assert done.exit_code == 2
    assert "a.yaml is kept in Git LFS" in done.output


def test_signatures_are_not_checked(plan):
    project = {"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": {"name": "default"}}
    done = plan(manifest(FILES), project | {"spec": {"signatureKeys": [{"keyID": "4AEE18F83AFDEB23"}]}})
    assert "taken to be signed" in said(done, "signature-unchecked")


@pytest.mark.parametrize(("config", "is_broken"), [('{"a": 1,}', True), ("{}", False), ("blanked", False)])
def test_a_cluster_config_that_is_not_json(plan, config, is_broken):
    done = plan(manifest(ONE), secret("prod", config=config))
    assert bool(said(done, "broken-cluster-config")) == is_broken


def test_an_operation_in_a_patch_syncs_without_end(plan):
    assert "starts a sync of a" in said(plan(patched("operation: {sync: {}}")), "never-settles")


@pytest.mark.parametrize("text", ["status: {history: [{id: x}]}", "metadata: {managedFields: [{time: x}]}"])
def test_parts_of_a_patch_with_unchecked_types_are_not_predicted(plan, text):
    done = plan(patched(text))
    assert done.exit_code == 2
    assert "whether Argo CD can decode" in done.output


@pytest.mark.parametrize(
    ("pattern", "creates"), [("team-*", 1), ("[st]eam-?", 1), ("/^team-.$/", 1), ("/^ops/", 0), ("ops", 0)]
)
def test_only_watched_namespaces_are_reconciled(plan, pattern, creates):
    application_set = manifest(ONE) | {"metadata": {"name": "demo", "namespace": "team-a"}}
    assert plan(application_set, controller(namespaces=pattern)).json["summary"]["create"] == creates


def test_import_keeps_the_switch_for_the_local_cluster():
    dump = dump_yaml_stream([config_map("argocd-cm", {"cluster.inClusterEnabled": "false", "url": "x"})])
    printed = cli.run("fixtures", "import", "-", stdin=dump).stdout
    assert "cluster.inClusterEnabled" in printed
    assert "url" not in printed
