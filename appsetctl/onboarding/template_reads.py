"""Which parameters an ApplicationSet reads, anywhere in its spec."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from appsetctl.gotemplate.inspect import field_paths
from appsetctl.model.application_set import ApplicationSet
from appsetctl.render.legacy import placeholders

Path = tuple[str, ...]

# Inside a `range` over a flatList, the dot is a cluster that `field_paths` cannot follow.
_METADATA_KEY = r'\.metadata\.(labels|annotations)(?:\.(\w+)|\s+"([^"\\]+)")'
_RANGED = r"\brange\s+(?:\$[\w\s,$]{0,80}:=\s*)?\$?\.([\w.]+)"


def parameter_paths(application_set: ApplicationSet) -> list[Path]:
    paths: list[Path] = []
    for text in _templates(application_set.spec):
        if application_set.go_template:
            paths += field_paths(text)
            paths += [("metadata", part, a or b) for part, a, b in re.findall(_METADATA_KEY, text)]
        else:
            paths += map(split_flat_name, placeholders(text))
    return list(dict.fromkeys(paths))


def ranged_paths(application_set: ApplicationSet) -> set[Path]:
    """The parameters that must be lists."""
    texts = _templates(application_set.spec)
    return {tuple(name.split(".")) for text in texts for name in re.findall(_RANGED, text)}


def split_flat_name(name: str) -> Path:
    """The key of a label or annotation may hold dots."""
    return tuple(name.split(".", 2 if name.startswith("metadata.") else -1))


def metadata_keys(application_sets: Iterable[ApplicationSet], part: str) -> list[str]:
    """The keys of the cluster `labels` or `annotations` that the sets read."""
    paths = (path for application_set in application_sets for path in parameter_paths(application_set))
    return list(dict.fromkeys(path[2] for path in paths if path[:2] == ("metadata", part) and path[2:]))


def _templates(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _templates([key, item])
    elif isinstance(value, list):
        for item in value:
            yield from _templates(item)
    elif isinstance(value, str) and "{{" in value:
        yield value
