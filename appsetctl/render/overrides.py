"""A generator's `template` over the ApplicationSet's."""

from typing import Any

from appsetctl.manifests.shapes import Shape


def override(shape: Shape, base: Any, own: Any) -> Any:
    """Blocks and maps merge; anything else is replaced whole."""
    if own is None or base is None:
        return base if own is None else own
    if shape.kind == "block":
        return {key: override(shape.fields[key], base.get(key), own.get(key)) for key in base | own}
    if shape.kind == "map":
        return {key: override(shape.item, base.get(key), own.get(key)) for key in base | own}
    # False, zero and empty count as unset (list/generator-template-cannot-switch-off).
    return own if own or shape.kind == "raw" else base
