"""What the API server accepts as names, labels, annotations and finalizers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

_SUBDOMAIN_PART = re.compile(r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?")
_LABEL = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_LABEL_RULE = "letters, digits, '-', '_' and '.', beginning and ending with a letter or digit"
_MAX_ANNOTATION_BYTES = 256 * 1024


def name_fault(name: str) -> str | None:
    if not name:
        return "is empty"
    if len(name) > 253:
        return f"has {len(name)} characters, and 253 are allowed"
    if not all(map(_SUBDOMAIN_PART.fullmatch, name.split("."))):
        return "may hold only a-z, 0-9, '-' and '.', with a letter or digit at each end and around each dot"
    return None


@lru_cache(maxsize=4096)
def label_value_fault(value: str) -> str | None:
    if len(value) > 63:
        return f"has {len(value)} characters, and 63 are allowed"
    return None if not value or _LABEL.fullmatch(value) else f"may hold only {_LABEL_RULE}"


@lru_cache(maxsize=4096)
def qualified_name_fault(key: str) -> str | None:
    prefix, slash, name = key.rpartition("/")
    if slash and name_fault(prefix):
        return "must have one lower-case DNS name before its '/'"
    return label_value_fault(name) if name else "has no name"


def metadata_faults(metadata: Json) -> Iterator[tuple[KeyPath, str]]:
    """Each reason for which the API server refuses this metadata, with its place in it."""
    name = metadata.get("name", "")
    if fault := name_fault(name):
        yield ("name",), f"the name {name!r} {fault}"
    for key, value in metadata.get("labels", {}).items():
        if fault := qualified_name_fault(key):
            yield ("labels", key), f"the label key {key!r} {fault}"
        if fault := label_value_fault(value):
            yield ("labels", key), f"the value {value!r} of the label {key} {fault}"
    annotations = metadata.get("annotations", {})
    for key in annotations:
        # Unlike a label's, the prefix may hold capitals: errors/invalid-annotation-key.
        if fault := qualified_name_fault(key.lower()):
            yield ("annotations", key), f"the annotation key {key!r} {fault}"
    size = sum(len((key + value).encode(errors="replace")) for key, value in annotations.items())
    if size > _MAX_ANNOTATION_BYTES:
        yield ("annotations",), f"the annotations have {size} bytes, and {_MAX_ANNOTATION_BYTES} are allowed"
    finalizers = metadata.get("finalizers", ())
    for finalizer in finalizers:
        if fault := qualified_name_fault(finalizer):
            yield ("finalizers",), f"the finalizer {finalizer!r} {fault}"
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        yield ("finalizers",), "the finalizers orphan and foregroundDeletion exclude each other"
