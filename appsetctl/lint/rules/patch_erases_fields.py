"""A key with nothing under it is null, and null in `templatePatch` erases the template's value."""

import re
from collections.abc import Iterator

from appsetctl.lint.patches import overlaps
from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.subject import Subject
from appsetctl.manifests.wording import dotted


def check(subject: Subject) -> Iterator[Finding]:
    for application, manifest, text, patch in subject.patchings:
        for path, _, patched in overlaps(manifest, patch):
            if patched is None and not _is_written_as_null(str(path[-1]), text) and application.parameters:
                yield Finding(
                    f"the patch leaves `{path[-1]}:` bare for {application.parameters.describe()}, "
                    f"which erases the template's {dotted(path)}",
                    f"Move `{path[-1]}:` inside the condition. To erase it on purpose, write `{path[-1]}: null`.",
                    subject.locate_in_patch(path),
                    "error" if len(path) == 1 else "warning",
                    series=path,
                )


def _is_written_as_null(key: str, text: str) -> bool:
    return bool(re.search(rf"""{re.escape(key)}["']?\s*:\s*(?:null\b|Null\b|NULL\b|~)""", text))


RULE = Rule(
    "patch-erases-fields", "warning", "A bare key in templatePatch erases the template's value.", check
)
