from tests.lint.cases.parts import (
    BY_FOLDER,
    FOLDERS,
    NO_PULLS,
    PULLS,
    fires,
    generators,
    listed,
    matrix,
    silent,
)
from tests.support.linting import at, git

CASES = [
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
