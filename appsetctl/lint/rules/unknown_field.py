"""Kubernetes drops a field that it does not know, and so does Argo CD in a patch."""

from collections.abc import Iterator

from appsetctl.lint.dropped import Dropped, dropped_fields
from appsetctl.lint.rule import Finding, Rule, already_found
from appsetctl.lint.rules.preserve_resources_defeated import FIELD, misplaced
from appsetctl.lint.subject import Subject
from appsetctl.lint.texts import TEMPLATE
from appsetctl.manifests.unknown_fields import suggestion
from appsetctl.manifests.wording import dotted, near_name


def check(subject: Subject) -> Iterator[Finding]:
    told_better = {location for _, location in misplaced(subject)}
    for finding in (*already_found(subject, RULE.id), *map(_finding, dropped_fields(subject))):
        if not (finding.location in told_better and FIELD in finding.message):
            yield finding


def _finding(dropped: Dropped) -> Finding:
    key, where = str(dropped.path[-1]), " in templatePatch" if dropped.in_patch else ""
    if dropped.in_patch and dropped.path in (("template",), TEMPLATE):
        fix = "The patch is applied to the Application: begin it with `metadata:` or `spec:`."
    elif dropped.in_patch:
        fix = suggestion(dropped.parent, (*TEMPLATE, *dropped.path), dropped.value)
        fix = fix.replace("under spec.template.", "under the patch's ")
    elif near := near_name(key, dropped.parent.fields):
        fix = f"Did you mean `{near}`?"
    else:
        fix = f"Remove it. The fields here are {', '.join(dropped.parent.fields)}."
    return Finding(f"unknown field {dotted(dropped.path)}{where}: Argo CD drops it", fix, dropped.location)


RULE: Rule = Rule("unknown-field", "warning", "A misspelt or misplaced field is dropped in silence.", check)
