"""Maps. `set`, `unset` and the merges change their first argument."""

from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.utf8 import in_byte_order
from appsetctl.golang.values import Nil, StringList, Struct, kind_of, type_of
from appsetctl.gotemplate.functions.capacity import grown
from appsetctl.gotemplate.functions.printing import to_string
from appsetctl.gotemplate.functions.registry import ORDINARY, PASSING, SHALLOW, function
from appsetctl.gotemplate.run import Run

Map = dict[str, Any]
_MAP_TYPE = type_of({})


@function("dict", SHALLOW)
def make_dict(run: Run, *pairs: Any) -> Map:
    for key in pairs[::2]:
        run.spend_on_walk(key, ORDINARY.item, ORDINARY.character)
    return dict(zip(map(to_string, pairs[::2]), [*pairs[1::2], ""], strict=False))


@function("get", PASSING)
def get(mapping: Map, key: str) -> Any:
    return mapping.get(key, "")


@function("set", PASSING)
def set_key(mapping: Map, key: str, value: Any) -> Map:
    if isinstance(mapping, Nil):
        raise GoError("the map is null or missing")
    mapping[key] = value
    return mapping


@function("unset", PASSING)
def unset_key(mapping: Map, key: str) -> Map:
    mapping.pop(key, None)
    return mapping


@function("hasKey", PASSING)
def has_key(mapping: Map, key: str) -> bool:
    return key in mapping


@function("pluck", SHALLOW)
def pluck(key: str, *mappings: Map) -> list[Any]:
    return [mapping[key] for mapping in mappings if key in mapping]


@function("pick", SHALLOW)
def pick(mapping: Map, *keys: str) -> Map:
    return {key: mapping[key] for key in keys if key in mapping}


@function("omit", SHALLOW)
def omit(mapping: Map, *keys: str) -> Map:
    unwanted = set(keys)
    return {key: value for key, value in mapping.items() if key not in unwanted}


@function("keys", SHALLOW)
def sorted_keys(run: Run, *mappings: Map) -> StringList:
    """Go's order is random; this one is at least the same on every run."""
    run.spend(sum(map(len, mappings)))
    return grown(StringList(key for mapping in mappings for key in in_byte_order(mapping)))


@function("values", SHALLOW)
def sorted_values(run: Run, mapping: Map) -> list[Any]:
    return [mapping[key] for key in sorted_keys(run, mapping)]


@function("dig", PASSING)
def dig(*arguments: Any) -> Any:
    """key… fallback map"""
    if len(arguments) < 3:
        raise GoError("takes at least a key, a fallback and a map")
    *keys, fallback, value = arguments
    for key in keys:
        if not isinstance(key, str):
            raise GoError(f"a key is a string, not {type_of(key)}")
    for key in keys:
        if type(value) is not dict and type_of(value) != _MAP_TYPE:
            raise GoError(f'expected {_MAP_TYPE} around "{key}", but got {type_of(value)}')
        if key not in value:
            return fallback
        value = value[key]
    return value


class _UnlikeTypes(GoError):
    """The one fault of a merge that Go returns as an error. The others are panics."""


@function("mustMerge")
def must_merge(target: Map, *sources: Map) -> Map:
    return _merge_all(target, sources, overwrite=False)


@function("merge")
def merge(target: Map, *sources: Map) -> Map | str:
    try:
        return must_merge(target, *sources)
    except _UnlikeTypes:
        return ""


@function("mergeOverwrite mustMergeOverwrite")
def merge_overwrite(target: Map, *sources: Map) -> Map:
    return _merge_all(target, sources, overwrite=True)


def _merge_all(target: Map, sources: tuple[Map, ...], *, overwrite: bool) -> Map:
    for source in sources:
        if isinstance(target, Nil) and not isinstance(source, Nil):
            target = {}
        _merge(target, source, overwrite)
    return target


def _merge(target: Map, source: Map, overwrite: bool) -> None:
    """Maps merge deeply, and share what they take. An empty value in the target counts as absent."""
    for key, value in list(source.items()):
        if value is None and not overwrite:
            continue
        present = target.get(key)
        if not overwrite and isinstance(present, Struct) and _clashes(present, value):
            raise _UnlikeTypes(f"cannot merge a {type_of(value)} into a {type_of(present)}")
        if isinstance(value, dict) and isinstance(present, dict) and not isinstance(present, Nil):
            _merge(present, value, overwrite)
            if present:
                continue
        if overwrite or not present:
            if type_of(target) not in (_MAP_TYPE, type_of(source)):
                raise GoError(f"cannot merge a {type_of(source)} into a {type_of(target)}")
            target[key] = value


def _clashes(present: Struct, value: Any) -> bool:
    """Behind a pointer, a map or a struct must meet its own type (templates/merge-types)."""
    is_compound = kind_of(value) in ("map", "struct")
    return kind_of(present) == "ptr" and is_compound and type_of(present) != f"*{type_of(value)}"
