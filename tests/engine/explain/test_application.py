import pytest

from tests.support.fixture_worlds import manifest, matrix, own
from tests.support.gitops import URL, apps, appset, clusters, elements

LAYERED = f"""\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: layered}}
spec:
  goTemplate: true
  generators:
    - merge:
        mergeKeys: [name]
        generators:
          - clusters:
              selector: {{matchLabels: {{env: prod}}}}
              values: {{size: small}}
          - clusters:
              selector:
                matchExpressions: [{{key: tier, operator: Exists}}]
              values: {{size: large}}
        template:
          metadata: {{}}
          spec: {{project: fleet, destination: {{}}}}
  template:
    metadata:
      name: 'web-{{{{ .name }}}}'
      namespace: elsewhere
    spec:
      project: default
      source: {{repoURL: '{URL}', path: web}}
      destination:
        name: '{{{{ .name }}}}'
        namespace: web
      revisionHistoryLimit: 3
  templatePatch: |
    spec:
      project: other
      revisionHistoryLimit: null
    {{{{- if eq .values.size "small" }}}}
      source: {{path: small}}
    {{{{- else }}}}
      destination:
        namespace: big
    {{{{- end }}}}
"""
FLEET = clusters("eu", "us")
FLEET["items"][0]["labels"]["tier"] = "gold"


def by_name(items):
    return {item["name"]: item for item in items}


@pytest.fixture
def layered(explain):
    return explain(LAYERED, fixtures=FLEET)


def test_way_through_the_generators(layered):
    [explained] = layered("web-eu", "-o", "json").json["applications"]
    assert [(step["kind"], step["line"], step["from"]) for step in explained["generators"]] == [
        ("merge", 7, None),
        ("clusters", 10, "cluster eu"),
        ("clusters", 13, "cluster eu"),
    ]


def test_parameter_names_its_origin_and_what_it_overrides(layered):
    eu, us = (
        by_name(layered(name, "-o", "json").json["applications"][0]["parameters"])
        for name in ("web-eu", "web-us")
    )
    size = eu["values.size"]
    assert (size["value"], size["from"], size["line"]) == (
        "large",
        "the `values` of the clusters generator",
        16,
    )
    assert size["overrides"] == [{"from": "cluster eu", "value": "small"}]
    assert (us["values.size"]["from"], us["values.size"]["line"]) == (
        "the `values` of the clusters generator",
        12,
    )
    assert (eu["server"]["from"], eu["server"]["read"], size["read"]) == ("cluster eu", False, True)


@pytest.mark.parametrize(
    ("application", "field", "value", "maker", "line"),
    [
        ("web-eu", "metadata.name", "web-eu", "template", 22),
        ("web-eu", "metadata.namespace", "argocd", "controller", None),
        ("web-eu", "metadata.finalizers[0]", "resources-finalizer.argocd.argoproj.io", "controller", None),
        ("web-eu", "spec.project", "fleet", "generator template", 19),
        ("web-eu", "spec.destination.namespace", "big", "templatePatch", 39),
        ("web-eu", "spec.source.path", "web", "template", 26),
        ("web-us", "spec.destination.namespace", "web", "template", 29),
        ("web-us", "spec.source.path", "small", "templatePatch", 36),
    ],
)
def test_field_names_the_line_that_made_it(layered, application, field, value, maker, line):
    found = by_name(layered(application, "-o", "json").json["applications"][0]["fields"])[field]
    assert (found["value"], found["madeBy"], found["line"]) == (value, maker, line)


def test_what_is_written_in_vain(layered):
    omitted = layered("web-eu", "-o", "json").json["applications"][0]["omitted"]
    assert {field["name"]: field["note"] for field in omitted} == {
        "metadata.namespace": "an Application is always in its set's namespace",
        "spec.revisionHistoryLimit": "templatePatch removes it at line 34",
        "spec.project": "a patch cannot change it",
    }


def test_text(layered):
    result = layered("web-eu")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert 'template:22 metadata.name: "web-eu" ← web-{{ .name }}' in lines
    assert 'patch:39 spec.destination.namespace: "big" (over line 29)' in lines
    assert 'values.size: "large" line 16, over "small" from cluster eu' in lines


@pytest.mark.parametrize("go_template", [True, False])
def test_input_of_a_plugin_comes_from_the_plugin(explain, go_template):
    plugin = {"plugin": {"configMapRef": {"name": "p"}, "input": {"parameters": {"a": "x", "m": {"b": 1}}}}}
    answer = own("PluginOutput", configMap="p", responses=[{"parameters": [{"t": "one"}]}])
    run = explain(manifest(plugin, name="app", go_template=go_template), fixtures=answer)
    parameters = run("app", "-o", "json").json["applications"][0]["parameters"]
    assert {each["from"] for each in parameters} == {"plugin result t=one"}


def test_first_generator_of_a_matrix_wins(explain):
    first, second = ({"list": {"elements": [{"name": name}]}} for name in ("a", "b"))
    [name] = explain(manifest(matrix(first, second)))("a", "-o", "json").json["applications"][0]["parameters"]
    assert (name["from"], name["overrides"]) == (
        "element {name=a}",
        [{"from": "element {name=b}", "value": "b"}],
    )


def test_namesakes_are_all_explained_as_never_written(explain):
    result = explain(appset(generator=elements("a", "b"), app="same"))("same", "-o", "json")
    assert result.exit_code == 3
    assert ["none of them is written" in each["notes"][0] for each in result.json["applications"]] == [
        True
    ] * 2


def test_application_of_a_frozen_set_says_so(explain):
    broken = appset(app='{{ if eq .path.basename "b" }}{{ fail "no" }}{{ end }}{{ .path.basename }}')
    result = explain(broken, apps("a", "b"))("a")
    assert (result.exit_code, "creates, updates and deletes nothing" in result.stdout) == (3, True)
