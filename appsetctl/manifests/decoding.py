"""A value's trip through Argo CD's Go types: json.Unmarshal, then json.Marshal."""

from typing import Any

from appsetctl.manifests.shapes import Shape
from appsetctl.manifests.wording import type_name
from appsetctl.model.differences import dotted
from appsetctl.model.errors import ArgoCDError
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath


class _WrongType(Exception):
    """Gathers its path on the way up, so that the way down pays nothing for it."""

    def __init__(self, shape: Shape, value: Any) -> None:
        self.shape = shape
        self.value = value
        self.path: KeyPath = ()

    def under(self, key: str | int) -> "_WrongType":
        self.path = (key, *self.path)
        return self


def round_trip(shape: Shape, value: Any) -> Any:
    """Names match in any letter case; unknown fields and zero values go. Raw JSON is shared, not copied."""
    try:
        return _decode(shape, value)
    except _WrongType as error:
        raise ArgoCDError(
            wrong_type_message(error.shape, error.value, error.path),
            fix=wrong_type_fix(error.shape, error.value),
            code="wrong-type",
            key_path=error.path,
        ) from None


def wrong_type_message(shape: Shape, value: Any, path: KeyPath) -> str:
    too_large = type(value) is int and int in shape.types
    found = "so large a number" if too_large else type_name(value)
    if type(value) is float and int in shape.types:
        found = "one with a point or an exponent"
    return f"{dotted(path) or 'the document'} must be {shape.expected}, not {found}"


def wrong_type_fix(shape: Shape, value: Any) -> str:
    if str in shape.types and isinstance(value, bool):
        return "Put it in quotes: YAML reads true, false, yes, no, on, off, y and n as booleans."
    if shape.is_string and isinstance(value, int | float):
        return 'Put it in quotes: YAML reads 1.10 as a number, and "1.10" as a string.'
    if shape.types in ((bool,), (int,)) and isinstance(value, str):
        return f"Write it as {shape.expected}, without quotes."
    if shape.kind == "list":
        return "Write it as a list: put `- ` before each item."
    return f"Write it as {shape.expected}."


def _decode(shape: Shape, value: Any) -> Any:
    kind = shape.kind
    if value is None:
        return shape.zero()
    if kind == "block" and type(value) is dict:
        return _block(shape, value)
    if kind == "raw":
        return value
    if not shape.accepts(value):
        raise _WrongType(shape, value)
    if kind == "scalar":
        return value
    is_list = kind == "list"
    result = value.copy()
    strings = shape.item.is_string
    for key, item in enumerate(value) if is_list else value.items():
        if not (strings and type(item) is str):
            try:
                result[key] = _decode(shape.item, item)
            except _WrongType as error:
                raise error.under(key) from None
    return result


def _block(shape: Shape, value: Json) -> Json:
    result = {}
    fields = shape.fields
    for key, item in value.items():
        field = fields.get(key)
        if field is None:
            if key.casefold() in shape.by_lower_case:
                return _block(shape, _with_proper_names(shape, value))
        elif item is not None:
            if not (field.is_string and type(item) is str):
                try:
                    item = _decode(field, item)
                except _WrongType as error:
                    raise error.under(key) from None
            if item or field.keeps_zero or field.kind == "raw":
                result[key] = item
        elif shape.name == "pluginParameter" and key in ("map", "array"):
            result[key] = field.zero()  # Even null creates it (render/patch-null-plugin-parameter).
    for key, field in shape.written_fields:
        if key not in result:
            result[key] = field.zero()
    return result


def _with_proper_names(shape: Shape, value: Json) -> Json:
    """Two spellings of one field are decoded one over the other, in the order of Go's sorted JSON."""
    result: Json = {}
    for spelling in sorted(value):
        if key := shape.by_lower_case.get(spelling.casefold()):
            field = shape.fields[key]
            try:
                _decode(field, value[spelling])
            except _WrongType as error:
                raise error.under(spelling) from None
            result[key] = _overlay(field, result.get(key), value[spelling])
    return result


def _overlay(shape: Shape, earlier: Any, later: Any) -> Any:
    if earlier is None or later is None:
        return later
    if shape.kind == "map":
        return earlier | later
    if shape.kind == "list":
        # Go decodes into the items that the list already has (render/patch-field-spelt-twice).
        reused = [_overlay(shape.item, old, new) for old, new in zip(earlier, later, strict=False)]
        return reused + later[len(reused) :]
    if shape.kind != "block":
        return later
    result = _with_proper_names(shape, earlier)
    for key, item in _with_proper_names(shape, later).items():
        result[key] = _overlay(shape.fields[key], result.get(key), item)
    return result
