"""For each recorded incident, lint or diff names its cause."""

import pytest

from tests.conformance.casefile import CASES, GIT_HOST, find_cases
from tests.support.cli import run
from tests.support.gitops import GitOps

INCIDENTS = {case.path.stem: case for case in find_cases([CASES / "incidents"])}

BY_LINT = {
    "all-digit-tag-becomes-exponent": ("mangled-number", "is rendered as 7.30521e+06"),
    "bare-spec-in-patch-erases-the-spec": ("patch-erases-fields", "leaves `spec:` bare"),
    "boolean-in-legacy-list-element": ("generator-error", "may hold only strings, and `prune`"),
    "branch-name-makes-invalid-name": ("invalid-metadata", "from pull request #7"),
    "child-values-cannot-read-first-child": ("template-error", "cannot read the matrix's first generator"),
    "controller-policy-sync-defeats-create-update": ("policy-ignored", "switches overriding off"),
    "directory-pattern-with-trailing-slash": ("pattern-matches-nothing", "the trailing slash"),
    "dotted-merge-key-with-go-template": ("merge-key-missing", "a dotted one is not looked up"),
    "files-pattern-matches-subchart": ("pattern-crosses-directories", "charts/cache/values.yaml"),
    "go-syntax-without-go-template": ("go-syntax-without-go-template", "Set `goTemplate: true`"),
    "ignored-helm-parameter-loses-its-value": ("ignore-rule-in-list", "the ignored value is lost"),
    "last-decision-removed-freezes-the-set": ("generator-error", "has no placementdecisions"),
    "matrix-of-two-git-generators-clashes": ("generator-error", "Set `pathParamPrefix`"),
    "merge-drops-unmatched-second-file": ("merge-override-unused", "extra.yaml is dropped"),
    "mistyped-placeholder-is-applied": ("unresolved-placeholder", "`{{cluster}}` is left"),
    "one-bad-element-stops-the-set": ("template-error", "Correct its `revison`"),
    "override-leaks-into-other-clusters": ("override-leaks", "is shared by 2 parameter sets"),
    "patch-wipes-other-sources": ("patch-replaces-list", "replaces the whole of spec.sources"),
    "template-namespace-does-not-separate-names": ("duplicate-name", "2 Applications are named 'shop'"),
    "templated-number-stays-a-string": ("wrong-type", "stays a string"),
    "templated-selector-key": ("generator-error", "`selector` is never rendered"),
    "unquoted-placeholder-is-refused": ("wrong-type", "Quote it"),
}
BY_DIFF = {
    "annotation-of-another-tool-vanishes": "list it in `preservedFields.annotations`",
    "auto-sync-cannot-be-switched-off-by-hand": "add /spec/syncPolicy to `ignoreApplicationDifferences`",
    "empty-organization-deletes-everything": "its scmProvider generator yields nothing",
    "file-with-empty-array": "envs.json holds an empty list",
    "folder-rename-rebuilds-everything": "the directory apps/cart does not exist",
    "ignore-rule-masks-template-edit": "masks the template's spec.syncPolicy.automated.prune",
    "ignored-image-override-is-kept": "masks the template's spec.source.kustomize",
    "move-between-sets-destroys-workloads": "DESTROY shop-prod, with its workloads",
    "nested-selector-always-applies": "a selector drops element {env=prod}",
    "two-sets-generate-one-name": "shop-dev belongs to the ApplicationSet first",
}
BY_BASE = {
    "folder-rename-rebuilds-everything": ["apps/cart was removed", "preserveResourcesOnDeletion: true"],
    "ignore-rule-masks-template-edit": ["warning[masked-edit]", "Only new Applications get it"],
    "move-between-sets-destroys-workloads": ["element {env=prod} was removed"],
}


def test_every_incident_is_here():
    assert BY_LINT.keys() | BY_DIFF.keys() == INCIDENTS.keys()


@pytest.mark.parametrize("name", BY_LINT)
def test_lint(name, tmp_path):
    result = run("lint", *INCIDENTS[name].write_world(tmp_path), "-o", "json", cwd=tmp_path)
    code, said = BY_LINT[name]
    found = [each for each in result.json["problems"] if each["code"] == code]
    assert result.exit_code == 1
    assert any(said in f"{each['message']} {each['fix']}" and each["line"] and each["fix"] for each in found)


@pytest.mark.parametrize("name", BY_DIFF)
def test_diff_against_the_live_applications(name, tmp_path):
    result = run("diff", *INCIDENTS[name].write_world(tmp_path), "--current", "current", cwd=tmp_path)
    assert BY_DIFF[name] in result.stdout


@pytest.mark.parametrize("name", BY_BASE)
def test_diff_against_the_base(name, tmp_path):
    worlds = INCIDENTS[name].before(), INCIDENTS[name]
    old, new = ({**each.under("git/deploy/"), "set.yaml": each.files["appset.yaml"]} for each in worlds)
    repo = GitOps(tmp_path, f"{GIT_HOST}/deploy.git").start(old).remove(*old).write(new)
    report = repo.run("diff", "--base", "main").stdout
    assert [said for said in BY_BASE[name] if said not in report] == []
