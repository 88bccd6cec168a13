"""Applications as Argo CD's Go types hold them."""

from appsetctl.manifests.decoding import round_trip
from appsetctl.manifests.shapes import shape_of
from appsetctl.model.application import API_VERSION
from appsetctl.model.parameters import Json

_METADATA = (
    "name",
    "namespace",
    "labels",
    "annotations",
    "finalizers",
    "ownerReferences",
    "deletionTimestamp",
)


def as_stored(application: Json) -> Json:
    """The parts that an ApplicationSet reads or writes, without zero values. Raises ArgoCDError."""
    metadata = application.get("metadata")
    if isinstance(metadata, dict):
        metadata = {key: metadata[key] for key in _METADATA if key in metadata}
    parts = {"apiVersion": API_VERSION, "kind": "Application", "metadata": metadata}
    stored: Json = round_trip(shape_of("application"), parts | {"spec": application.get("spec")})
    return stored
