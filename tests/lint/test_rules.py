"""The variants of each trap, and the look-alikes that are none. The plain forms are in docs/lint.md."""

from textwrap import dedent, indent
from typing import NamedTuple

import pytest

from appsetctl.lint.catalog import rules
from tests.support.linting import at, git, lint, serious, told, variant
from tests.support.repositories import URL


class Case(NamedTuple):
    rule_id: str
    label: str
    says: str | None  # None: the rule is silent, and no other warns.
    specs: tuple[str, ...]
    options: dict


def fires(rule_id, label, says, *specs, **options):
    return Case(rule_id, label, says, specs, options)


def silent(rule_id, label, *specs, **options):
    return Case(rule_id, label, None, specs, options)


def generators(*entries):
    return f"generators: [{', '.join(entries)}]"


def listed(*elements):
    return f"{{list: {{elements: [{', '.join(f'{{{each}}}' for each in elements)}]}}}}"


def matrix(*entries):
    return f"{{matrix: {{{generators(*entries)}}}}}"


def merge(key, *entries):
    return f"{{merge: {{mergeKeys: [{key}], {generators(*entries)}}}}}"


def named(text):
    return at("template.metadata.name", f"'{text}'")


def source(field, value):
    return at(f"template.spec.source.{field}", value)


def namespace(text):
    return at("template.spec.destination.namespace", f"'{text}'")


def patch(text):
    return "templatePatch: |\n" + indent(dedent(text).strip("\n"), "  ")


def ignoring(kind, expression):
    return f"ignoreApplicationDifferences: [{{{kind}: ['{expression}']}}]"


def settings(key, value):
    data = f"{{applicationsetcontroller.{key}: '{value}'}}"
    return f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: argocd-cmd-params-cm}}, data: {data}}}"


def project(repos="'*'", destinations="{server: '*', namespace: '*'}"):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: default}\n"
    return f"{head}spec: {{sourceRepos: [{repos}], destinations: [{destinations}]}}"


def steps(operator, values, kind="RollingSync"):
    step = f"{{matchExpressions: [{{key: env, operator: {operator}, values: [{values}]}}]}}"
    return f"strategy: {{type: {kind}, rollingSync: {{steps: [{step}]}}}}"


CLUSTERS = "{clusters: {}}"
PULLS = "{pullRequest: {github: {owner: acme, repo: shop, labels: [preview]}}}"
PLUGIN = "{plugin: {configMapRef: {name: tenants}}}"
FOLDERS = git("directories: [{path: 'apps/*'}]")
ENVS = listed("env: dev", "env: prod")
FLEET = """
    apiVersion: appsetctl/v1
    kind: Clusters
    items:
      - {name: east, server: "https://east.example.com", labels: {tier: edge}}
      - {name: west, server: "https://west.example.com"}
"""
STAND_IN = FLEET.replace("{name:", "{standIn: true, name:")
LAX = "goTemplateOptions: []"
LEGACY = f"goTemplate: false\n{LAX}\n{named('shop-{{env}}')}"
NO_CLUSTERS = f"{generators(CLUSTERS)}\n{named('{{ .name }}')}"
NO_PULLS = f"{generators(PULLS)}\n{named('shop-{{ .number }}')}"
HALF_KNOWN = f"{generators(matrix(ENVS, CLUSTERS))}\n{named('{{ .env }}-{{ .name }}')}"
BY_FOLDER = named("{{ .path.basename }}")
PRESERVE = "syncPolicy: {preserveResourcesOnDeletion: true}"
FINALIZER = "resources-finalizer.argocd.argoproj.io"
REVISION = source("targetRevision", "'{{ .v }}'")
OPTIONS = at("template.spec.syncPolicy", "{syncOptions: [CreateNamespace=true]}")
PARAMETERS = source("helm", "{parameters: [{name: a, value: '1'}, {name: b, value: '2'}]}")
ENV_LABEL = at("template.metadata.labels", "{env: '{{ .env }}'}")
SHARED_MAP = generators(
    merge("env", matrix(listed("app: {size: s}"), ENVS), listed("env: prod, app: {size: xl}"))
)

CASES = [
    fires("unguarded-deletion", "without data", "note[", NO_CLUSTERS),
    fires(
        "unguarded-deletion",
        "prune off",
        "note[",
        at("template.spec.syncPolicy", "{automated: {prune: false}}"),
    ),
    silent("unguarded-deletion", "policy", "syncPolicy: {applicationsSync: create-update}"),
    silent(
        "unguarded-deletion", "Delete=false", at("template.spec.syncPolicy", "{syncOptions: [Delete=false]}")
    ),
    fires(
        "policy-ignored",
        "override off",
        "overriding is switched off",
        "syncPolicy: {applicationsSync: create-only}",
        fixtures=settings("enable.policy.override", "false"),
    ),
    silent(
        "policy-ignored",
        "same policy",
        "syncPolicy: {applicationsSync: create-only}",
        fixtures=settings("policy", "create-only"),
    ),
    silent("policy-ignored", "controller unknown", "syncPolicy: {applicationsSync: create-only}"),
    fires(
        "preserve-resources-defeated",
        "in the template",
        "no effect in spec.template.spec.syncPolicy",
        at("template.spec.syncPolicy", "{preserveResourcesOnDeletion: true}"),
    ),
    fires(
        "preserve-resources-defeated", "under spec", "no effect in spec:", "preserveResourcesOnDeletion: true"
    ),
    fires(
        "preserve-resources-defeated",
        "in the patch",
        "no effect in templatePatch",
        patch(f"spec: {{{PRESERVE}}}"),
    ),
    fires(
        "preserve-resources-defeated",
        "background, without data",
        "this finalizer",
        NO_CLUSTERS,
        PRESERVE,
        at("template.metadata.finalizers", f"[{FINALIZER}/background]"),
    ),
    fires(
        "preserve-resources-defeated",
        "patched into all",
        "this finalizer",
        PRESERVE,
        patch(f"metadata: {{finalizers: [{FINALIZER}]}}"),
    ),
    silent(
        "preserve-resources-defeated",
        "patched into some",
        PRESERVE,
        patch(f'{{{{ if eq .env "dev" }}}}metadata: {{finalizers: [{FINALIZER}]}}{{{{ end }}}}'),
    ),
    silent(
        "preserve-resources-defeated",
        "another finalizer",
        PRESERVE,
        at("template.metadata.finalizers", "[example.com/audit]"),
    ),
    fires(
        "unknown-field",
        "nested generator",
        "Did you mean `selector`?",
        generators(matrix(ENVS, matrix(listed("a: b"), "{list: {elements: [{c: d}]}, selecter: {}}"))),
    ),
    fires("unknown-field", "patch", "Did you mean `syncPolicy`?", patch("spec: {syncPolcy: {}}")),
    fires(
        "unknown-field",
        "patch without data",
        "Did you mean `syncPolicy`?",
        NO_CLUSTERS,
        patch("{{ if .name }}\nspec:\n  syncPolcy: {automated: {prune: {{ .name }} }}\n{{ end }}"),
    ),
    fires("unknown-field", "patch of the set", "begin it with", patch("template: {spec: {}}")),
    fires(
        "unknown-field", "project in a patch", "cannot change the project", patch("spec: {project: other}")
    ),
    fires(
        "unknown-field",
        "nested template",
        "Argo CD ignores it",
        generators(
            matrix(
                ENVS,
                "{list: {elements: [{a: b}], template: {metadata: {name: x}, spec: {project: '', destination: {}}}}}",
            )
        ),
    ),
    silent("unknown-field", "free-form values", source("helm", "{valuesObject: {anything: 1}}")),
    silent(
        "unknown-field",
        "inserted block",
        NO_CLUSTERS,
        patch("spec:\n  syncPolicy:\n    {{- toYaml .metadata.labels | nindent 4 }}"),
    ),
    fires("unknown-generator", "bare", "A bare `clusters:` is null", "generators:\n  - clusters:"),
    fires("unknown-generator", "beside another", "error[", generators(ENVS, "{}")),
    fires("unknown-generator", "a set that is only a template", "note[", generators("{}")),
    silent("unknown-generator", "empty clusters", NO_CLUSTERS),
    fires(
        "wrong-type",
        "boolean",
        "templatePatch",
        at("template.spec.syncPolicy", "{automated: {prune: '{{ .env }}'}}"),
    ),
    fires("wrong-type", "unquoted braces", "Quote it", source("path", "{{ .env }}")),
    fires(
        "wrong-type",
        "false for Helm",
        "takes as true",
        generators(listed("env: dev, tls: false")),
        source("helm", "{valuesObject: {enabled: '{{ .tls }}'}}"),
    ),
    silent(
        "wrong-type", "a tag without exponent", source("helm", "{valuesObject: {tag: '{{ int64 1234567 }}'}}")
    ),
    fires("missing-field", "elements of a generator", "repoURL", generators("{git: {revision: main}}")),
    silent("missing-field", "optional", source("targetRevision", "null")),
    fires(
        "invalid-value",
        "in the result",
        "must be a map",
        patch("spec: {source: {helm: {valuesObject: [a]}}}"),
    ),
    silent("invalid-value", "allowed", "syncPolicy: {applicationsSync: sync}"),
    fires("duplicate-key", "in an element", "`env`", generators(listed("env: a, env: b"))),
    silent("duplicate-key", "in two maps", generators(listed("env: a, inner: {env: b}"))),
    fires(
        "template-error", "no element", "never closed", generators("{list: {elements: []}}"), named("{{ .env")
    ),
    fires("template-error", "branch not taken", "nope", patch("{{ if false }}{{ nope }}{{ end }}")),
    fires("template-error", "old syntax", "begins with a dot", NO_CLUSTERS, named("{{name}}")),
    fires(
        "template-error", "one element", "Correct its `evn` to `env`", generators(listed("env: a", "evn: b"))
    ),
    fires("template-error", "without data", "Did you mean `server`?", NO_CLUSTERS, namespace("{{ .sever }}")),
    fires(
        "template-error",
        "inner key without data",
        "Did you mean `values.zone`?",
        NO_CLUSTERS,
        generators("{clusters: {values: {zone: a}}}"),
        namespace("{{ .values.zon }}"),
    ),
    fires(
        "template-error",
        "one element, without clusters",
        "element {zone=b} has no `env`",
        HALF_KNOWN,
        generators(matrix(listed("env: a", "zone: b"), CLUSTERS)),
    ),
    silent("template-error", "a label", NO_CLUSTERS, namespace("{{ .metadata.labels.any }}")),
    silent("template-error", "a plugin's key", generators(matrix(listed("a: b"), PLUGIN))),
    silent("template-error", "guarded", NO_CLUSTERS, namespace('{{ if hasKey . "x" }}{{ .x }}{{ end }}')),
    fires("unresolved-placeholder", "old dialect", "Did you mean `env`?", LEGACY, namespace("{{envv}}")),
    fires(
        "unresolved-placeholder",
        "in Helm values",
        "`{{envv}}`",
        LEGACY,
        source("helm", "{values: 'a: {{envv}}'}"),
    ),
    fires("unresolved-placeholder", "printf", "%!d(string=dev)", namespace('{{ printf "%d" .env }}')),
    fires(
        "unresolved-placeholder",
        "a whole map",
        "`.path.path`",
        generators(FOLDERS),
        BY_FOLDER,
        source("path", "'{{ .path }}'"),
    ),
    fires(
        "unresolved-placeholder",
        "a whole map, without data",
        "`.path.path`",
        HALF_KNOWN,
        generators(matrix(FOLDERS, CLUSTERS)),
        named("{{ .path.basename }}-{{ .name }}"),
        source("path", "'{{ .path }}'"),
    ),
    fires(
        "unresolved-placeholder",
        "in a value",
        "not rendered again",
        generators(listed("env: a, to: '{{ .env }}'")),
        namespace("{{ .to }}"),
    ),
    fires(
        "unresolved-placeholder",
        "in the patch",
        "<no value>",
        LAX,
        patch("metadata:\n  annotations:\n    owner: '{{ .owner }}'"),
    ),
    fires(
        "unresolved-placeholder",
        "without data",
        "has no `cluster`",
        LEGACY,
        generators(CLUSTERS),
        named("{{cluster}}"),
    ),
    fires(
        "unresolved-placeholder",
        "with stand-ins",
        "has no `cluster`",
        LAX,
        NO_CLUSTERS,
        namespace("{{ .cluster }}"),
        fixtures=STAND_IN,
    ),
    silent("unresolved-placeholder", "Grafana", LEGACY, source("helm", "{values: 'legend: {{pod}}'}")),
    silent(
        "unresolved-placeholder",
        "escaped for Helm",
        source("helm", "{values: 'a: {{`{{ .Release.Name }}`}}'}"),
    ),
    silent("unresolved-placeholder", "default", LAX, namespace('{{ .team | default "web" }}')),
    silent(
        "unresolved-placeholder",
        "a stand-in's label",
        LAX,
        NO_CLUSTERS,
        namespace("{{ .metadata.labels.team }}"),
        fixtures=STAND_IN,
    ),
    fires("go-syntax-without-go-template", "function", "| upper", LEGACY, namespace("{{ env | upper }}")),
    fires(
        "go-syntax-without-go-template",
        "in values",
        ".env",
        LEGACY,
        source("helm", "{values: 'a: {{ .env }}'}"),
    ),
    fires("go-syntax-without-go-template", "without data", ".name", LEGACY, NO_CLUSTERS),
    silent(
        "go-syntax-without-go-template",
        "Helm's",
        LEGACY,
        source("helm", "{values: 'a: {{ .Release.Name }}'}"),
    ),
    silent(
        "go-syntax-without-go-template",
        "a notification's",
        LEGACY,
        at("template.metadata.annotations", "{text: '{{ .app.status }}'}"),
    ),
    fires("missing-key-unchecked", "another option", "note[", "goTemplateOptions: [missingkey=zero]"),
    silent("missing-key-unchecked", "old dialect", LEGACY),
    fires("mangled-number", "exponent", "4.65109e+06", generators(listed("env: a, v: 4651090")), REVISION),
    fires("mangled-number", "octal", "is 0123", generators(listed("env: a, v: 0123")), REVISION),
    fires(
        "mangled-number",
        "file, old dialect",
        "Quote it at envs/a.yaml:2",
        LEGACY,
        generators(git("files: [{path: 'envs/*'}]")),
        source("targetRevision", "'{{chart.v}}'"),
        files={"envs/a.yaml": "env: a\nchart: {v: 2.20}\n"},
    ),
    fires(
        "mangled-number",
        "without clusters",
        "rendered as 1.1",
        HALF_KNOWN,
        generators(matrix(CLUSTERS, listed("env: a, v: 1.10"))),
        REVISION,
    ),
    fires(
        "mangled-number",
        "a name that holds an amount's",
        "rendered as 1.1",
        generators(listed("env: a, migrateTag: 1.10")),
        source("targetRevision", "'{{ .migrateTag }}'"),
    ),
    silent("mangled-number", "as written", generators(listed("env: a, v: 1.25")), REVISION),
    silent("mangled-number", "unused", generators(listed("env: a, v: 1.10"))),
    silent(
        "mangled-number",
        "converted",
        generators(listed("env: a, v: 4651090")),
        source("targetRevision", "'{{ int64 .v }}'"),
    ),
    fires("unstable-template", "time, without data", "now", NO_CLUSTERS, patch("# {{ now }}")),
    fires("unstable-template", "keys", "keys", at("template.metadata.annotations", "{a: '{{ keys . }}'}")),
    silent(
        "unstable-template", "sorted", at("template.metadata.annotations", "{a: '{{ keys . | sortAlpha }}'}")
    ),
    silent("unstable-template", "a parameter", generators(listed("env: a, now: b")), namespace("{{ .now }}")),
    fires(
        "generator-error",
        "behind missing data",
        "neither `directories` nor `files`",
        HALF_KNOWN,
        generators(matrix(CLUSTERS, git("requeueAfterSeconds: 1"))),
    ),
    fires(
        "generator-error",
        "a crash",
        "error[generator-error]: Argo CD crashes",
        HALF_KNOWN,
        generators(matrix(listed("values: {x: a}"), "{clusters: {values: {z: b}}}")),
        fixtures=FLEET,
    ),
    silent("generator-error", "missing data", NO_PULLS),
    fires(
        "pattern-matches-nothing",
        "misspelt",
        "did you mean `apps`?",
        generators(git("directories: [{path: 'apps/*'}, {path: 'aps/*'}]")),
        BY_FOLDER,
    ),
    fires(
        "pattern-matches-nothing",
        "misspelt file",
        "warning[",
        generators(git("files: [{path: 'apps/**/config.yaml'}, {path: 'apps/**/confg.yaml'}]")),
    ),
    fires(
        "pattern-matches-nothing",
        "behind missing data",
        "warning[",
        HALF_KNOWN,
        generators(matrix(CLUSTERS, git("files: [{path: 'envs/*.yaml'}]"))),
    ),
    fires(
        "pattern-matches-nothing",
        "second extension",
        "note[",
        generators(git("files: [{path: 'apps/**/*.yaml'}, {path: 'apps/**/*.yml'}]")),
    ),
    fires(
        "pattern-matches-nothing",
        "second kind of file",
        "note[",
        generators(
            git("files: [{path: 'apps/*/chart/config.yaml'}]"),
            git("files: [{path: 'apps/*/chart/dir.yaml'}]"),
        ),
        files={"apps/search/dir.yaml": "env: x"},
    ),
    silent(
        "pattern-matches-nothing",
        "for one element of two",
        generators(
            matrix(listed("app: search", "app: none"), git("files: [{path: 'apps/{{ .app }}/config.yaml'}]"))
        ),
    ),
    fires(
        "pattern-crosses-directories",
        "all deeper",
        "note[",
        generators(git("files: [{path: 'apps/*.yaml'}]")),
    ),
    silent(
        "pattern-crosses-directories", "two stars", generators(git("files: [{path: 'apps/**/config.yaml'}]"))
    ),
    silent(
        "pattern-crosses-directories",
        "new globbing",
        generators(git("files: [{path: 'apps/*/config.yaml'}]")),
        fixtures=settings("enable.new.git.file.globbing", "true"),
    ),
    fires(
        "merge-key-missing",
        "without data",
        "all that generators[0] yields",
        NO_CLUSTERS,
        generators(merge("cluster", CLUSTERS, listed("cluster: east"))),
    ),
    fires(
        "merge-key-missing",
        "dotted",
        "top-level name",
        generators(merge("a.b", listed("env: x, a: {b: c}"), listed("a: {b: c}"))),
    ),
    silent(
        "merge-key-missing",
        "dotted, old dialect",
        LEGACY,
        named("{{name}}"),
        generators(merge("metadata.labels.tier", CLUSTERS, listed("metadata.labels.tier: edge"))),
    ),
    fires(
        "merge-override-unused",
        "number and string",
        "a number is not a string",
        generators(merge("id", listed("env: a, id: '1'"), listed("id: 1"))),
    ),
    fires(
        "merge-override-unused",
        "no such cluster",
        "warning[",
        NO_CLUSTERS,
        generators(merge("name", CLUSTERS, listed("name: north"))),
        fixtures=FLEET,
    ),
    fires(
        "merge-override-unused",
        "cluster not selected",
        "note[",
        NO_CLUSTERS,
        generators(
            merge("name", "{clusters: {selector: {matchLabels: {tier: edge}}}}", listed("name: west"))
        ),
        fixtures=FLEET,
    ),
    silent(
        "merge-override-unused",
        "stand-ins",
        NO_CLUSTERS,
        generators(merge("name", CLUSTERS, listed("name: north"))),
        fixtures=STAND_IN,
    ),
    fires(
        "override-leaks",
        "whole map",
        "`app.size`",
        SHARED_MAP,
        source("helm", "{values: '{{ toYaml .app }}'}"),
    ),
    fires(
        "override-leaks",
        "all parameters",
        "`app.size`",
        SHARED_MAP,
        source("helm", "{values: '{{ toYaml . }}'}"),
    ),
    silent("override-leaks", "never read", SHARED_MAP),
    fires(
        "random-result",
        "two overrides",
        "at random",
        namespace("{{ .app.size }}"),
        generators(
            merge(
                "env",
                matrix(listed("app: {size: s}"), ENVS),
                listed("env: dev, app: {size: m}", "env: prod, app: {size: l}"),
            )
        ),
    ),
    silent(
        "random-result",
        "maps of their own",
        namespace("{{ .app.size }}"),
        generators(
            merge(
                "env",
                listed("env: a, app: {size: s}", "env: b, app: {size: s}"),
                listed("env: a, app: {size: m}"),
            )
        ),
    ),
    fires(
        "patch-replaces-list",
        "named items",
        "loses `b`",
        PARAMETERS,
        patch("spec: {source: {helm: {parameters: [{name: a, value: x}]}}}"),
    ),
    fires(
        "patch-replaces-list",
        "from a loop",
        "loses `values.yaml`",
        generators(listed("env: a, more: [a.yaml]")),
        source("helm", "{valueFiles: [values.yaml]}"),
        patch(
            "spec:\n  source:\n    helm:\n      valueFiles:\n      {{- range .more }}\n      - {{ . }}\n      {{- end }}"
        ),
    ),
    fires(
        "patch-replaces-list",
        "without data",
        "loses `CreateNamespace=true`",
        NO_CLUSTERS,
        OPTIONS,
        patch("{{ if .name }}\nspec: {syncPolicy: {syncOptions: [Replace=true]}}\n{{ end }}"),
    ),
    fires(
        "patch-replaces-list",
        "an override",
        "note[",
        generators(listed("env: a, syncOptions: [Replace=true]")),
        OPTIONS,
        patch("spec:\n  syncPolicy:\n    syncOptions: {{ toJson .syncOptions }}"),
    ),
    silent(
        "patch-replaces-list",
        "other values",
        PARAMETERS,
        patch("spec: {source: {helm: {parameters: [{name: a, value: x}, {name: b, value: z}]}}}"),
    ),
    silent(
        "patch-replaces-list",
        "repeated, without data",
        NO_CLUSTERS,
        source("helm", "{valueFiles: ['{{ .name }}.yaml']}"),
        patch("spec: {source: {helm: {valueFiles: ['{{ .name }}.yaml', more.yaml]}}}"),
    ),
    fires(
        "patch-erases-fields",
        "inner key",
        "spec.syncPolicy",
        OPTIONS,
        patch('spec:\n  syncPolicy:\n  {{- if eq .env "dev" }}\n    automated: {}\n  {{- end }}'),
    ),
    fires(
        "patch-erases-fields",
        "without data",
        'unless `eq .name "east"` holds',
        NO_CLUSTERS,
        patch('spec:\n{{- if eq .name "east" }}\n  syncPolicy: {automated: {}}\n{{- end }}'),
    ),
    silent("patch-erases-fields", "on purpose", OPTIONS, patch("spec:\n  syncPolicy: null")),
    silent("patch-erases-fields", "nothing to erase", patch("spec:\n  syncPolicy:")),
    silent(
        "patch-erases-fields",
        "else, without data",
        NO_CLUSTERS,
        patch(
            "spec:\n{{- if .name }}\n  revisionHistoryLimit: 1\n{{- else }}\n  revisionHistoryLimit: 2\n{{- end }}"
        ),
    ),
    fires(
        "ignore-rule-in-list",
        "pointer",
        "list spec.sources",
        ignoring("jsonPointers", "/spec/sources/0/targetRevision"),
    ),
    fires(
        "ignore-rule-in-list",
        "jq index",
        "list spec.sources",
        ignoring("jqPathExpressions", ".spec.sources[0].path"),
    ),
    silent(
        "ignore-rule-in-list", "a map's key", ignoring("jqPathExpressions", '.metadata.annotations["a.io/b"]')
    ),
    silent(
        "ignore-rule-in-list",
        "no updates",
        "syncPolicy: {applicationsSync: create-only}",
        ignoring("jsonPointers", "/spec/sources/0/path"),
    ),
    fires(
        "invalid-ignore-rule",
        "without data",
        "does not compile",
        NO_CLUSTERS,
        ignoring("jqPathExpressions", ".a["),
    ),
    silent("invalid-ignore-rule", "leads nowhere", ignoring("jqPathExpressions", ".spec.nothing")),
    fires(
        "invalid-metadata",
        "label",
        "of the label url",
        at("template.metadata.labels", "{url: 'a/{{ .env }}'}"),
    ),
    fires(
        "invalid-metadata", "around an action", "'shop_{{ .name }}'", NO_CLUSTERS, named("shop_{{ .name }}")
    ),
    fires(
        "invalid-metadata",
        "one element, without clusters",
        "element {env=QA}",
        HALF_KNOWN,
        generators(matrix(listed("env: dev", "env: QA"), CLUSTERS)),
    ),
    fires("invalid-metadata", "raw branch", "`branch_slug`", NO_PULLS, named("shop-{{ .branch }}")),
    silent("invalid-metadata", "slug", NO_PULLS, named("shop-{{ .branch_slug }}")),
    silent("invalid-metadata", "trimmed", NO_CLUSTERS, named("shop- {{- .name }}")),
    silent(
        "invalid-metadata",
        "lowered",
        HALF_KNOWN,
        generators(matrix(listed("env: QA"), CLUSTERS)),
        named("{{ lower .env }}-{{ .name }}"),
    ),
    fires(
        "duplicate-name",
        "two generators",
        "2 Applications are named 'shop-dev'",
        generators(ENVS, listed("env: dev")),
    ),
    fires(
        "duplicate-name",
        "two sets",
        "the set other also generates shop-dev",
        files={"a.yaml": variant(name="other")},
    ),
    fires("duplicate-name", "without clusters", "both give the name", HALF_KNOWN, named("shop-{{ .name }}")),
    fires("duplicate-name", "pull requests", "with two open", NO_PULLS, named("shop")),
    silent("duplicate-name", "two instances", files={"other/set.yaml": variant()}),
    silent(
        "duplicate-name",
        "clusters for each element",
        HALF_KNOWN,
        named("shop-{{ .name }}"),
        generators(matrix(ENVS, "{clusters: {selector: {matchLabels: {env: '{{ .env }}'}}}}")),
    ),
    silent("duplicate-name", "one action for both", HALF_KNOWN, named('{{ printf "%s-%s" .env .name }}')),
    fires(
        "source-path-missing",
        "second source",
        "Did you mean `apps/search`?",
        at(
            "template.spec.sources",
            f"[{{repoURL: {URL}, path: apps/cart}}, {{repoURL: {URL}, path: apps/serch}}]",
        ),
    ),
    fires("source-path-missing", "a file", "is a file", source("path", "apps/cart/config.yaml")),
    fires(
        "source-path-missing",
        "without clusters",
        "`apps/dev`",
        HALF_KNOWN,
        source("path", "'apps/{{ .env }}'"),
    ),
    silent("source-path-missing", "other spellings", source("path", "./apps/cart/")),
    silent(
        "source-path-missing",
        "no clone",
        source("repoURL", "https://git.example.com/other.git"),
        source("path", "x"),
    ),
    silent(
        "source-path-missing", "no such revision here", source("targetRevision", "next"), source("path", "x")
    ),
    silent("source-path-missing", "for each cluster", HALF_KNOWN, source("path", "'{{ .env }}/{{ .name }}'")),
    fires("project-forbids", "one star", "the repository", fixtures=project("'https://git.example.com/*'")),
    fires(
        "project-forbids",
        "denied",
        "namespace shop",
        fixtures=project(destinations="{server: '*', namespace: '*'}, {server: '*', namespace: '!shop'}"),
    ),
    fires("project-forbids", "without data", "the repository", NO_CLUSTERS, fixtures=project("other")),
    silent(
        "project-forbids",
        "by server",
        fixtures=project(
            "'https://git.example.com/**'", "{server: 'https://kubernetes.default.svc', namespace: 'sh*'}"
        ),
    ),
    silent("project-forbids", "only a name", fixtures=project("", "")),
    fires(
        "unknown-project",
        "complete",
        "does not exist",
        at("template.spec.project", "web"),
        arguments=["--complete"],
    ),
    silent("unknown-project", "not listed", at("template.spec.project", "web")),
    fires(
        "invalid-destination",
        "without data",
        "both a name and a server",
        NO_CLUSTERS,
        at("template.spec.destination.server", "'{{ .server }}'"),
    ),
    silent(
        "invalid-destination",
        "one is empty",
        NO_CLUSTERS,
        at("template.spec.destination.server", "'{{ .metadata.labels.server }}'"),
    ),
    fires(
        "rolling-sync-unmatched", "no label, without data", "no label env", NO_CLUSTERS, steps("In", "dev")
    ),
    fires(
        "rolling-sync-unmatched",
        "switched off",
        "progressive syncs off",
        ENV_LABEL,
        steps("In", "dev, prod"),
        fixtures=settings("enable.progressive.syncs", "false"),
    ),
    fires(
        "rolling-sync-unmatched",
        "type",
        "type is not RollingSync",
        ENV_LABEL,
        steps("In", "dev", "rollingSync"),
    ),
    silent("rolling-sync-unmatched", "NotIn", steps("NotIn", "qa")),
    silent("rolling-sync-unmatched", "label from data", HALF_KNOWN, ENV_LABEL, steps("In", "dev, prod")),
    fires(
        "templated-project",
        "another repository",
        "warning[",
        at("template.spec.project", "'{{ .team }}'"),
        generators(git("files: [{path: '*.yaml'}]").replace("gitops", "teams")),
    ),
    fires(
        "templated-project",
        "through values",
        "whoever opens",
        NO_PULLS,
        at("template.spec.project", "'{{ .values.p }}'"),
        generators(PULLS.replace("{github", "{values: {p: '{{ .author }}'}, github")),
    ),
    fires(
        "templated-project",
        "own repository",
        "note[",
        generators(FOLDERS),
        BY_FOLDER,
        at("template.spec.project", "'{{ .path.basename }}'"),
    ),
    silent(
        "templated-project",
        "from a list",
        NO_PULLS,
        generators(matrix(listed("team: web"), PULLS)),
        at("template.spec.project", "'{{ .team }}'"),
    ),
    silent(
        "templated-project",
        "a choice",
        NO_PULLS,
        at("template.spec.project", "'{{ if eq .author \"bot\" }}a{{ else }}b{{ end }}'"),
    ),
    fires(
        "unfiltered-pull-requests",
        "nested",
        "`gitlab.labels",
        NO_PULLS,
        generators(matrix(listed("a: b"), "{pullRequest: {gitlab: {project: '1'}}}")),
    ),
    silent(
        "unfiltered-pull-requests",
        "filters",
        NO_PULLS,
        generators("{pullRequest: {gitlab: {project: '1'}, filters: [{branchMatch: '^ok-'}]}}"),
    ),
]


def each_case(*, firing):
    chosen = [case for case in CASES if bool(case.says) == firing]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: f"{case.rule_id}: {case.label}")


@each_case(firing=True)
def test_fires(repo, case):
    problems = lint(repo, *case.specs, **case.options)
    found = [told(problem) for problem in problems if problem["code"] == case.rule_id]
    if case.says != "note[":
        found = [text for text in found if not text.startswith("note[")]
    assert any(case.says in text for text in found), list(map(told, problems))


@each_case(firing=False)
def test_near_miss(repo, case):
    problems = lint(repo, *case.specs, **case.options)
    assert [told(each) for each in problems if each["code"] == case.rule_id or serious([each])] == []


def test_every_rule_has_both():
    for firing in (True, False):
        assert {case.rule_id for case in CASES if bool(case.says) == firing} == set(rules())
