"""Kubernetes' strategic merge patch, as it works on an Application."""

from typing import Any

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.model.differences import dotted
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

_FINALIZERS = ("metadata", "finalizers")  # The one list that a patch adds to, and does not replace.
_DELETE_FROM = "$deleteFromPrimitiveList"
_SET_ORDER = "$setElementOrder"


class MergeError(GoError):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.fix = fix


def strategic_merge(original: Json, patch: Json, path: KeyPath = ()) -> Json:
    """Changes neither argument, and shares what it leaves alone. Raises MergeError or BeyondReach."""
    if "$patch" in patch:
        return _replace_or_empty(patch, path)
    result = _retained(original, patch, path) if "$retainKeys" in patch else original.copy()
    directives = []
    for key, value in patch.items():
        present = result.get(key)
        if key.startswith((_DELETE_FROM, _SET_ORDER, "$retainKeys")):
            directives.append(key)
        elif value is None:
            result.pop(key, None)
        elif type(value) is dict and type(present) is dict:
            _refuse_within_values(path, key)
            result[key] = strategic_merge(present, value, (*path, key))
        elif type(value) is list and type(present) is list:
            _refuse_within_values(path, key)
            result[key] = _union(present, value) if (*path, key) == _FINALIZERS else value
        elif _is_directive(value):
            result.pop(key, None)  # Even `$patch: replace` (render/patch-directive-on-an-absent-field).
        else:
            result[key] = _as_addition(value)
    for key in sorted(directives, reverse=True):
        if key != "$retainKeys":
            _edit_list(key, original, patch, result, path)
    return result


def _replace_or_empty(patch: Json, path: KeyPath) -> Json:
    if patch["$patch"] == "replace":
        return {key: value for key, value in patch.items() if key != "$patch"}
    if patch["$patch"] == "delete":
        return {}  # The block itself stays (render/patch-directive-delete).
    raise MergeError(f"{dotted((*path, '$patch'))} is not a known directive", "Use `replace` or `delete`.")


def _retained(original: Json, patch: Json, path: KeyPath) -> Json:
    kept = patch["$retainKeys"]
    given = [key for key, value in patch.items() if value is not None and key != "$retainKeys"]
    if type(kept) is not list or any(
        key not in kept and not key.startswith((_DELETE_FROM, _SET_ORDER)) for key in given
    ):
        message = f"{dotted((*path, '$retainKeys'))} must list every key that the patch sets beside it"
        raise MergeError(message, "Add those keys to it.")
    return {key: value for key, value in original.items() if key in kept}


def _refuse_within_values(path: KeyPath, key: str) -> None:
    """Go looks for the key among the fields of a struct (render/patch-values-object-nested)."""
    if path[-1:] == ("valuesObject",):
        raise MergeError(
            f"{dotted((*path, key))} cannot be merged: the template has this map or list too",
            f"Set `{key}` in only one of them, or put `$patch: replace` in the patch's valuesObject.",
        )


def _is_directive(value: Any) -> bool:
    return type(value) is dict and "$patch" in value


def _as_addition(value: Any) -> Any:
    """A value with nothing to merge into loses its null fields, and its maps that hold `$patch`."""
    if type(value) is dict:
        return {k: _as_addition(v) for k, v in value.items() if v is not None and not _is_directive(v)}
    if type(value) is list:
        return [_as_addition(item) for item in value if not _is_directive(item)]
    return value


def _edit_list(directive: str, original: Json, patch: Json, result: Json, path: KeyPath) -> None:
    action, slash, key = directive.partition("/")
    where, given, present = dotted((*path, directive)), patch[directive], result.get(key)
    if not slash or action not in (_DELETE_FROM, _SET_ORDER):
        raise MergeError(f"{where} is not a known directive", f"Write it as `{_DELETE_FROM}/finalizers`.")
    if action == _SET_ORDER and not (type(given) is list and type(patch.get(key, [])) is list):
        raise MergeError(f"{where} and `{key}` must be lists", "List the items in their new order.")
    if present is None or (action == _DELETE_FROM and given and type(given) is not type(present)):
        return
    if not (_are_strings(given) and _are_strings(present)) or "valuesObject" in path:
        raise BeyondReach(f"{where} is modelled only for lists of strings")
    if action == _DELETE_FROM:
        if any(item in given for item in patch.get(key) or ()):
            raise BeyondReach(f"{where} removes an item that the patch also adds: Argo CD's result varies")
        result[key] = [item for item in present if item not in given]
        return
    if not given:
        raise BeyondReach(f"an empty {where} is not modelled")
    remaining = iter(given)
    if not all(item in remaining for item in patch.get(key) or ()):
        raise MergeError(
            f"{where} lacks items of `{key}`, or has them in another order", "Make the two agree."
        )
    result[key] = _ordered(present, given, original.get(key, []))


def _are_strings(value: Any) -> bool:
    return type(value) is list and all(type(item) is str for item in value)


def _union(present: list[Any], added: list[Any]) -> list[Any]:
    if not _are_strings(added):
        raise MergeError("metadata.finalizers has an item that is not a string", "Remove the empty item.")
    if added and len(set(present)) < len(present):
        # Go's order then depends on the spare capacity of a slice.
        raise BeyondReach("adding to finalizers that already repeat a name is not modelled")
    return _ordered(list(dict.fromkeys(present + added)), added, present)


def _ordered(items: list[str], order: list[str], before: list[str]) -> list[str]:
    """Items named in `order` come first, except that another stays ahead of one that it preceded."""
    rank = {item: index for index, item in enumerate(dict.fromkeys(order))}
    old_rank = {item: index for index, item in enumerate(dict.fromkeys(before))}
    others = [item for item in reversed(items) if item not in rank]
    result = []
    for item in sorted((item for item in items if item in rank), key=rank.__getitem__):
        while others and old_rank.get(others[-1], len(before)) < old_rank.get(item, -1):
            result.append(others.pop())
        result.append(item)
    return result + others[::-1]
