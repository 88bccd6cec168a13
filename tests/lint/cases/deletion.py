from tests.lint.cases.parts import FINALIZER, NO_CLUSTERS, PRESERVE, fires, patch, settings, silent
from tests.support.linting import at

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
]
