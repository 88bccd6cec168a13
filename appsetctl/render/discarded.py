"""The parts of a patch that never reach the cluster, but fail it all the same if Go cannot decode them."""

from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.manifests.decoding import round_trip
from appsetctl.manifests.shapes import Shape, shape_of
from appsetctl.model.differences import dotted
from appsetctl.model.errors import ArgoCDError, CannotPredict
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

_REMOVE_IT = "Remove it: the controller does not write it."


def check_discarded(patch: Json) -> None:
    """`patch` is decoded already. Raises ArgoCDError or CannotPredict."""
    metadata = patch["metadata"]
    for key in ("creationTimestamp", "deletionTimestamp"):
        if key in metadata:
            _check_time(metadata[key], ("metadata", key))
    if "status" in patch:
        _check_status(patch["status"])
    if "managedFields" in metadata:
        raise _unchecked(("metadata", "managedFields"))


def _check_time(text: str, path: KeyPath) -> None:
    from appsetctl.golang.time_parse import parse_time

    try:
        parse_time("2006-01-02T15:04:05Z07:00", text)
    except GoError:
        raise ArgoCDError(f"{dotted(path)} is not an RFC 3339 time", fix=_REMOVE_IT, key_path=path) from None


def _check_status(status: Json) -> None:
    shape = shape_of("application", "checkedStatus")
    try:
        round_trip(shape, status)
    except ArgoCDError as error:
        path = ("status", *(error.key_path or ()))
        raise ArgoCDError(f"status.{error.message}", fix=_REMOVE_IT, key_path=path) from None
    _refuse_unchecked(shape, status, ("status",))


def _refuse_unchecked(shape: Shape, value: Any, path: KeyPath) -> None:
    for key, item in value.items() if isinstance(value, dict) else ():
        if key in shape.fields:
            _refuse_unchecked(shape.fields[key], item, (*path, key))
        elif item is not None:
            raise _unchecked((*path, key))


def _unchecked(path: KeyPath) -> CannotPredict:
    message = f"appsetctl does not know whether Argo CD can decode {dotted(path)}"
    return CannotPredict(message, fix=_REMOVE_IT, key_path=path)
