from tests.lint.cases.parts import (
    CLUSTERS,
    ENV_LABEL,
    ENVS,
    HALF_KNOWN,
    NO_CLUSTERS,
    NO_PULLS,
    fires,
    generators,
    listed,
    matrix,
    named,
    project,
    settings,
    silent,
    source,
    steps,
)
from tests.support.linting import at, variant
from tests.support.repositories import URL

CASES = [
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
]
