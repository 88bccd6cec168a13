import pytest

from appsetctl.model.errors import CannotPredict
from appsetctl.workspace.overlays import MAX_DEPTH
from tests.support.gitops import WORKLOAD, application, apps, appset, as_text
from tests.support.workspaces import CHART, SET_TEMPLATE, both_sides, fragment, searched

SET_PATCH = {"path": "patch.yaml", "target": {"kind": "ApplicationSet", "name": "apps"}}
PROD = {"resources": ["../base"], "patches": [SET_PATCH]}
OPERATION = "- {op: replace, path: /spec/generators/0/git/directories/0/path, value: %s}"
OVERLAY = {
    "base/kustomization.yaml": "resources: [set.yaml, other.yaml, child.yaml, web.yaml]",
    "base/set.yaml": appset(),
    "base/other.yaml": appset("other"),
    "base/spare.yaml": appset("spare"),
    "base/child.yaml": application("child", "child"),
    "base/web.yaml": WORKLOAD % "web",
    "prod/kustomization.yaml": PROD,
    "prod/patch.yaml": OPERATION % "prod-apps/*",
    "component/kustomization.yaml": {
        "kind": "Component",
        "patches": [{"patch": OPERATION % "x/*", "target": {"name": "o.*"}}],
    },
    **apps("shop", "blog", folder="prod-apps"),
}


def prod(**fields):
    return {"prod/kustomization.yaml": {**PROD, **fields}}


def patched(document, **target):
    return prod(patches=[SET_PATCH, {"patch": as_text(document), **({"target": target} if target else {})}])


def base(*resources):
    return {"base/kustomization.yaml": {"resources": [f"{name}.yaml" for name in resources]}}


def test_an_overlay_that_patches_a_set_is_described():
    [unbuilt] = searched(OVERLAY).unbuilt
    assert (unbuilt.kind, unbuilt.directory) == ("kustomize", "prod")
    assert (unbuilt.alters, unbuilt.watched_patterns) == ({"base/set.yaml"}, ("prod-apps/*",))
    assert unbuilt.fix.endswith("appsetctl.yaml:\nbuild:\n  - kustomize: prod")


def test_a_kustomization_that_only_lists_and_labels_sets_shapes_nothing():
    assert (
        searched({**OVERLAY, **prod(patches=[], namespace="argocd", commonLabels={"a": "b"})}).unbuilt == []
    )


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        ({"prod/patch.yaml": OPERATION % "elsewhere/*"}, "changes the set apps"),
        (prod(patches=[]), "changes the set apps"),
        (patched(fragment("other", **{"$patch": "delete"})), "deletes the set other"),
        (patched(fragment("child", "Application", **{"$patch": "delete"})), "deletes the Application child"),
        (patched({"spec": {}}, labelSelector="!team"), "changes the set"),
        (prod(namePrefix="x-"), "renames the set apps"),
        (prod(namespace="elsewhere"), "changes the set apps"),
        (prod(components=["../component"]), "changes the set other"),
        (prod(transformers=["kind: SuffixTransformer\nsuffix: x\n"]), "changes the set apps"),
        (prod(resources=[]), "drops the set apps"),
        (base("set", "child", "web"), "drops the set other"),
        (base("set", "other", "web"), "drops the Application child"),
        (base("set", "other", "child", "spare"), "adds the set spare"),
        ({"base/other.yaml": None}, "still lists the removed file"),
        ({"base/kustomization.yaml": "resources: [set.yaml"}, "no longer parses"),
        ({"prod/kustomization.yaml": None, "prod/patch.yaml": None}, "drops the set apps"),
        ({"prod-apps/shop/workload.yaml": None}, "a git generator of its sets reads this"),
    ],
)
def test_an_edit_that_only_a_build_can_show_is_an_error(edits, said):
    [problem] = both_sides(OVERLAY, edits)[2]
    assert (problem.severity, problem.code) == ("error", "not-built")
    assert said in problem.message
    assert problem.location.file in edits
    assert problem.fix.endswith("- kustomize: prod")


@pytest.mark.parametrize(
    "edits",
    [
        prod(images=[{"name": "web", "newTag": "v2"}]),
        prod(namespace="argocd", commonLabels={"a": "b"}),
        patched(fragment("web", "Deployment", spec={})),
        patched({"spec": {}}, labelSelector="app in (web, db)"),
        patched({"spec": {}}, kind="Deployment|StatefulSet"),
        patched({**fragment(), "metadata": {"name": "apps", "annotations": {"wave": "1"}}}),
        {"prod/patch.yaml": "# A comment.\n" + OVERLAY["prod/patch.yaml"]},
        {"base/other.yaml": appset("other", app="x-{{ .path.basename }}")},
        {"prod-apps/shop/workload.yaml": WORKLOAD % "edited"},
        base("child", "other", "set"),
        {**base("set", "child", "web"), "base/other.yaml": None},
        {**base("set", "other", "child", "new"), "base/new.yaml": appset("new")},
        {**base("moved", "other", "child"), "base/set.yaml": None, "base/moved.yaml": appset()},
        {
            **dict.fromkeys(["prod/kustomization.yaml", "prod/patch.yaml"]),
            "live/kustomization.yaml": PROD,
            "live/patch.yaml": OVERLAY["prod/patch.yaml"],
        },
    ],
)
def test_an_edit_that_cannot_shape_a_set_raises_no_alarm(edits):
    assert both_sides(OVERLAY, edits)[2] == []


def test_the_source_of_a_replacement_shapes_the_set():
    replacement = {
        "source": {"kind": "ConfigMap", "name": "settings", "fieldPath": "data.revision"},
        "targets": [{"select": {"kind": "ApplicationSet"}, "fieldPaths": ["spec.generators.0.git.revision"]}],
    }
    generator = {"name": "settings", "envs": ["settings.env"]}
    files = {**OVERLAY, **prod(replacements=[replacement], configMapGenerator=[generator])}
    [problem] = both_sides({**files, "prod/settings.env": "revision=a"}, {"prod/settings.env": "revision=b"})[
        2
    ]
    assert problem.location.file == "prod/settings.env"


def test_a_patch_of_a_remote_set_shapes_it():
    files = {**prod(resources=["https://example.com/base"]), "prod/patch.yaml": OPERATION % "a/*"}
    [problem] = both_sides(files, {"prod/patch.yaml": OPERATION % "b/*"})[2]
    assert "remote base" in problem.message


def test_a_base_outside_the_searched_folder_is_not_overlooked():
    files = {"base/set.yaml": appset(), "envs/prod/kustomization.yaml": "resources: [../../base/set.yaml]"}
    [problem] = both_sides(files, {"base/set.yaml": appset(app="x")}, "envs")[2]
    assert "changes the set apps" in problem.message


def test_kustomizations_may_nest_only_so_deep():
    files = {f"k{n + 1}/kustomization.yaml": f"resources: [../k{n}]" for n in range(MAX_DEPTH + 1)}
    with pytest.raises(CannotPredict, match="deep"):
        searched({**files, "k0/kustomization.yaml": "resources: [set.yaml]", "k0/set.yaml": appset()})


INSTALLED = {
    **CHART,
    **apps("shop", "blog"),
    "root.yaml": application("root", "chart", source={"helm": {"valueFiles": ["../envs/prod.yaml"]}}),
    "envs/prod.yaml": "teams: [red, blue]",
}


def test_a_chart_is_described_with_the_values_that_it_is_given():
    [unbuilt] = searched(INSTALLED).unbuilt
    assert (unbuilt.kind, unbuilt.directory, unbuilt.watched_patterns) == ("helm", "chart", ("apps/*",))
    assert unbuilt.fix.endswith("appsetctl.yaml:\nbuild:\n  - helm: chart\n    values: [envs/prod.yaml]")


@pytest.mark.parametrize(
    ("edits", "is_alarm"),
    [
        ({"chart/values.yaml": "teams: []\nfolder: apps"}, True),
        ({"envs/prod.yaml": "teams: [red]"}, True),
        ({"chart/templates/sets.yaml": SET_TEMPLATE.replace("main", "next")}, True),
        ({"chart/templates/sets.yaml": None}, True),
        ({"apps/shop/workload.yaml": None}, True),
        ({"root.yaml": application("root", "chart", source={"helm": {"values": "teams: []"}})}, True),
        ({"chart/values.yaml": CHART["chart/values.yaml"].replace("v1", "v2")}, False),
        ({"chart/Chart.yaml": CHART["chart/Chart.yaml"].replace("1.0.0", "1.0.1")}, False),
        ({"chart/templates/web.yaml": "kind: Deployment\nimage: {{ .Values.image }}"}, False),
        ({"chart/README.md": "Hello"}, False),
    ],
)
def test_only_edits_that_reach_the_sets_of_a_chart_are_errors(edits, is_alarm):
    assert [problem.code for problem in both_sides(INSTALLED, edits)[2]] == ["not-built"] * is_alarm


@pytest.mark.parametrize(
    ("values", "is_alarm"),
    [
        ("apps: {shop: {enabled: true, revision: v2}}", False),
        ("apps: {shop: {enabled: false, revision: v1}}", True),
        ("apps: {}", True),
    ],
)
def test_a_chart_of_applications_alarms_only_if_one_may_come_or_go(values, is_alarm):
    template = (
        "{{- range $name, $app := .Values.apps }}\n{{- if $app.enabled }}\n---\nkind: Application\n"
        "metadata:\n  name: {{ $name }}\nspec:\n  revision: {{ $app.revision }}\n{{- end }}\n{{- end }}"
    )
    files = {
        **CHART,
        "chart/templates/sets.yaml": template,
        "chart/values.yaml": "apps: {shop: {enabled: true, revision: v1}}",
    }
    assert len(both_sides(files, {"chart/values.yaml": values})[2]) == is_alarm


@pytest.mark.parametrize(
    ("dependency", "values"),
    [
        ({"name": "sets", "repository": "file://../chart"}, "sets: {teams: [%s]}"),
        (
            {"name": "argocd-apps", "repository": "https://example.com"},
            "argocd-apps: {applicationsets: {%s: {}}}",
        ),
        ({"name": "argo-cd"}, "argo-cd: {extraObjects: [{kind: ApplicationSet, metadata: {name: %s}}]}"),
    ],
)
def test_a_chart_may_get_its_sets_from_a_dependency(dependency, values):
    files = {**CHART, "outer/Chart.yaml": {"dependencies": [dependency]}, "outer/values.yaml": values % "a"}
    [problem] = both_sides(files, {"outer/values.yaml": values % "b"})[2]
    assert "the chart outer" in problem.message


@pytest.mark.parametrize(
    ("path", "values_file"),
    [
        ("chart", "$values/envs/prod.yaml"),
        ("{{ .metadata.annotations.base }}/{{ .values.chart }}", "$values/{{ .base }}envs/{{ .name }}.yaml"),
    ],
)
def test_values_are_found_though_paths_are_templated_or_start_below_the_root(path, values_file):
    source = {"path": path, "helm": {"valueFiles": [values_file]}}
    user = appset("root", {"clusters": {"values": {"chart": "chart"}}}, template={"spec": {"source": source}})
    files = {f"gitops/{name}": content for name, content in {**INSTALLED, "root.yaml": user}.items()}
    [problem] = both_sides(files, {"gitops/envs/prod.yaml": "teams: []"})[2]
    assert problem.location.file == "gitops/envs/prod.yaml"


def test_an_edit_of_another_tools_template_is_a_warning():
    [problem] = both_sides({"set.yaml": appset("${name}")}, {"set.yaml": appset("${name}", app="x")})[2]
    assert (problem.severity, problem.code) == ("warning", "not-rendered")
