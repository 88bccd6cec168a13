import pytest

from appsetctl.manifests.admission import decode_nested
from appsetctl.model.errors import ArgoCDError, CannotPredict
from appsetctl.model.releases import Release
from tests.support.admitted import admitted, manifest


def test_nulls_and_status_go_and_the_namespace_is_the_default():
    result = admitted(manifest(metadata="labels: {a: null, b: c}", spec="syncPolicy:") + "status: {}")
    template = result.application_set.spec["template"]
    assert (result.problems, result.errors) == ((), ())
    assert template["metadata"] == {"labels": {"b": "c"}}
    assert "syncPolicy" not in template["spec"]
    assert "status" not in result.application_set.manifest
    assert result.application_set.namespace == "argocd"


@pytest.mark.parametrize(
    ("parts", "code", "line", "hint"),
    [
        ({"spec": "syncPolicy: {automated: {selfheal: true}}"}, "unknown-field", 13, "`selfHeal`"),
        (
            {"spec": "syncPolicy: {preserveResourcesOnDeletion: true}"},
            "unknown-field",
            13,
            "spec.syncPolicy.",
        ),
        ({"source": "valueFiles: [a]"}, "unknown-field", 12, "under spec.template.spec.source.helm."),
        ({"more": "colour: blue"}, "unknown-field", 14, "Remove it"),
        ({"generator": "cluster: {}"}, "unknown-generator", 6, "`clusters`"),
        ({"spec": "project: other"}, "duplicate-key", 13, "Remove one"),
    ],
)
def test_warnings(parts, code, line, hint):
    result = admitted(manifest(**parts))
    (problem,) = result.problems
    assert (problem.severity, problem.code, problem.location.line, result.errors) == (
        "warning",
        code,
        line,
        (),
    )
    assert hint in problem.fix


@pytest.mark.parametrize(
    ("parts", "code", "line", "hint"),
    [
        ({"source": "targetRevision: 1.10"}, "wrong-type", 12, "quotes"),
        ({"metadata": "labels: {public: yes}"}, "wrong-type", 8, "quotes"),
        ({"spec": "syncPolicy: {automated: {prune: '{{ .p }}'}}"}, "wrong-type", 13, "templatePatch"),
        ({"metadata": "name: {{ .name }}"}, "wrong-type", 8, "Quote it"),
        ({"generator": "list: {elements: [{a: {{ .b }}}]}"}, "wrong-type", 6, "Quote it"),
        ({"spec": "revisionHistoryLimit: 9223372036854775808"}, "wrong-type", 13, "whole number"),
        ({"generator": "null"}, "wrong-type", 6, "a map"),
        ({"generator": "git: {repoURL: a}"}, "missing-field", 6, "`revision`"),
        ({"generator": "git: {repoURL: a, revision: }"}, "missing-field", 6, "null"),
        ({"more": "syncPolicy: {applicationsSync: create-updat}"}, "invalid-value", 14, "`create-update`"),
    ],
)
def test_refusals(parts, code, line, hint):
    result = admitted(manifest(**parts))
    (error,) = result.errors
    assert (type(error), error.code, error.location.line) == (ArgoCDError, code, line)
    assert hint in error.fix
    assert result.application_set.name == "shop"
    assert result.application_set.spec["template"]["spec"]["project"] == "default"


@pytest.mark.parametrize("text", ["just text", "metadata: 1\nspec: []", "metadata: {name: Not_A_Name}"])
def test_there_is_a_set_whatever_is_refused(text):
    result = admitted(text)
    assert result.errors
    assert (result.application_set.file, result.application_set.spec) == ("set.yaml", {})


def nested(generator):
    return f"matrix: {{generators: [{{merge: {{generators: [{{{generator}}}]}}}}]}}"


ARCHIVED = "scmProvider: {github: {organization: a, excludeArchivedRepos: true}}"


@pytest.mark.parametrize(
    "parts", [{"source": "tagPrefix: v"}, {"generator": ARCHIVED}, {"generator": nested(ARCHIVED)}]
)
def test_a_later_field_needs_its_release(parts):
    (error,) = admitted(manifest(**parts)).errors
    assert (type(error), error.code) == (CannotPredict, "later-release")
    assert "--argocd-version 3.5.0" in error.fix
    assert admitted(manifest(**parts), Release(3, 5, 0)).errors == ()


@pytest.mark.parametrize("generator", ["oci: {}", nested("oci: {}")])
def test_the_oci_generator_is_in_no_release(generator):
    result = admitted(manifest(generator=generator), Release(9, 0, 0))
    assert ([error.code for error in result.errors], result.problems) == (["later-release"], ())
    assert "proposed" in result.errors[0].message


def test_users_own_data_may_use_the_names_of_later_fields():
    assert admitted(manifest(source="helm: {valuesObject: {source: {tagPrefix: v}}}")).errors == ()


def test_decode_nested():
    raw = {"Generators": [{"GIT": {"repourl": "a"}, "matrix": {}}], "colour": "blue"}
    assert decode_nested("matrix", raw) == {"generators": [{"git": {"repoURL": "a", "revision": ""}}]}
    with pytest.raises(ArgoCDError) as caught:
        decode_nested("merge", {"mergeKeys": ["a", 1]})
    assert caught.value.key_path == ("mergeKeys", 1)
