"""Fields that Argo CD has only after the modelled release."""

from collections.abc import Iterator
from typing import Any

from appsetctl.manifests.shapes import Shape
from appsetctl.model.differences import dotted
from appsetctl.model.errors import CannotPredict
from appsetctl.model.problem import KeyPath
from appsetctl.model.releases import LaterChange, Release

_CHANGES = {tuple(field.split(".")): change for change in LaterChange for field in change.fields}
_LAST_NAMES = {names[-1] for names in _CHANGES}


def change_at(path: KeyPath) -> LaterChange | None:
    """The later change that brings the field at `path`, if any."""
    if path[-1] not in _LAST_NAMES:
        return None
    names = tuple(key for key in path if isinstance(key, str))
    return next((change for end, change in _CHANGES.items() if names[-len(end) :] == end), None)


def fields_beyond(release: Release, shape: Shape, value: Any, path: KeyPath = ()) -> Iterator[CannotPredict]:
    """An error, with its `key_path`, for each field in `value` that `release` lacks."""
    shape = shape.decoded or shape
    if shape.kind == "list" and isinstance(value, list):
        for index, item in enumerate(value):
            yield from fields_beyond(release, shape.item, item, (*path, index))
    elif shape.kind == "block" and isinstance(value, dict):
        for key, item in value.items():
            change = change_at((*path, key))
            if change and item is not None and not release.has(change):
                yield _too_new(change, release, (*path, key))
            elif key in shape.fields:
                yield from fields_beyond(release, shape.fields[key], item, (*path, key))


def _too_new(change: LaterChange, release: Release, path: KeyPath) -> CannotPredict:
    if change.since is None:
        message = f"{dotted(path)}: {change.summary} is only proposed, so what it would do is not known"
        fix = "Leave this ApplicationSet out with --skip-set."
    else:
        message = f"{dotted(path)} needs Argo CD {change.since} or later; {release} would drop it"
        fix = f"Pass --argocd-version {change.since} if that is what you run, or remove the field."
    return CannotPredict(message, fix=fix, code="later-release", key_path=path)
