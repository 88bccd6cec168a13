"""JSON merge patches (RFC 7386), with which the controller writes its updates."""

from typing import Any

from appsetctl.model.differences import same
from appsetctl.model.parameters import Json


def make_merge_patch(before: Json, after: Json) -> Json:
    patch: Json = dict.fromkeys(key for key in before if key not in after)
    for key, value in after.items():
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            if inner := make_merge_patch(before[key], value):
                patch[key] = inner
        elif key not in before or not same(before[key], value):
            patch[key] = value
    return patch


def apply_merge_patch(target: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = apply_merge_patch(merged.get(key), value)
    return merged
