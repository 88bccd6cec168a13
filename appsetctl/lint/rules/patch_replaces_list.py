"""A list in `templatePatch` replaces the template's whole, even one of named items."""

from collections.abc import Iterator
from typing import Any

from appsetctl.lint.patches import overlaps
from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.subject import Subject, called
from appsetctl.manifests.wording import dotted
from appsetctl.world.git.urls import without_credentials

_MERGED = ("metadata", "finalizers")


def check(subject: Subject) -> Iterator[Finding]:
    for application, manifest, _, patch in subject.patchings:
        for path, before, patched in overlaps(manifest, patch):
            if path == _MERGED or not (isinstance(before, list) and isinstance(patched, list) and patched):
                continue
            if lost := [_label(item) for item in before if not _survives(item, before, patched)]:
                yield Finding(
                    f"the patch replaces the whole of {dotted(path)}, so {called(application)} loses "
                    f"{', '.join(lost[:3])}{', …' if lost[3:] else ''}",
                    "Repeat the template's items in the patch, or keep the list in only one of the two.",
                    subject.locate_in_patch(path),
                    series=path,
                )


def _survives(item: Any, before: list[Any], patched: list[Any]) -> bool:
    """With another value, too: that is what the patch is for."""
    if not isinstance(item, dict):
        return any(str(item).partition("=")[0] == str(other).partition("=")[0] for other in patched)
    others = [other for other in patched if isinstance(other, dict)]
    if "name" in item and "repoURL" not in item:
        return any(other.get("name") == item["name"] for other in others)
    fields = {key for key, value in item.items() if value}
    return item in others or (len(others) >= len(before) and any(fields <= other.keys() for other in others))


def _label(item: Any) -> str:
    if not isinstance(item, dict):
        return f"`{item}`"
    if "repoURL" in item:
        what = item.get("path") or item.get("chart") or without_credentials(item["repoURL"])
        return f"the source `{what}`"
    return f"`{item.get('name') or item.get('kind') or ', '.join(item)}`"


RULE = Rule("patch-replaces-list", "warning", "templatePatch replaces a list, and items are lost.", check)
