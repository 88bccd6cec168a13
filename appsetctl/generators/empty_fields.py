"""The few generator fields where Go tells an empty list or map from an absent one."""

from collections.abc import Callable

from appsetctl.generators.walk import COMBINING
from appsetctl.model.parameters import Json

_Change = Callable[[Json, Json], Json]  # Takes the map that holds such fields, and their empty values.


def filled(entry: Json) -> Json:
    """Rendering a matrix's second generator makes the absent ones empty: the cases matrix/second-*."""
    return _changed_with_children(entry, lambda holder, empty: empty | holder)


def as_the_api_receives(entry: Json) -> Json:
    """The controller sees an empty one, and Argo CD's API does not: scm-provider/empty-path-list.

    A nested matrix or merge travels as plain JSON, and keeps them.
    """
    return _changed_with_children(entry, _drop)


def _drop(holder: Json, empty: Json) -> Json:
    return {key: value for key, value in holder.items() if value or key not in empty}


def _changed_with_children(entry: Json, change: _Change) -> Json:
    for kind in COMBINING:
        if children := entry.get(kind, {}).get("generators"):
            changed = [_changed(child, change) for child in children]
            entry = entry | {kind: entry[kind] | {"generators": changed}}
    return _changed(entry, change)


def _changed(entry: Json, change: _Change) -> Json:
    for kind, field, empty in (
        ("plugin", "input", {"parameters": {}}),
        ("clusterDecisionResource", "labelSelector", {"matchLabels": {}, "matchExpressions": []}),
    ):
        if (spec := entry.get(kind)) is not None:
            holder = spec.get(field, {})
            if (changed := change(holder, empty)) != holder:
                entry = entry | {kind: spec | {field: changed}}
    if filters := entry.get("scmProvider", {}).get("filters"):
        filters = [change(rule, {"pathsExist": [], "pathsDoNotExist": []}) for rule in filters]
        entry = entry | {"scmProvider": entry["scmProvider"] | {"filters": filters}}
    return entry
