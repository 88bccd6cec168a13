"""The ApplicationSet and Application schemas, in a form that is quick to walk."""

from functools import cache
from typing import Any, Literal

from appsetctl.manifests.schema_files import load_schema
from appsetctl.manifests.wording import TYPE_NAMES
from appsetctl.model.parameters import Json

_PYTHON_TYPES = {"string": str, "boolean": bool, "integer": int, "array": list, "object": dict}


# A map has any keys, a block has known fields (a Go struct), and raw JSON is held unparsed by Go.
Kind = Literal["scalar", "list", "map", "block", "raw"]


class Shape:
    """What one place in a manifest holds, and what Go does with its zero value."""

    item: "Shape"  # Of a list or a map.

    def __init__(self, schema: Json, file: str, name: str = "", *, required: bool = False) -> None:
        self.name = name  # Its name in `$defs`, if it has one.
        declared = schema.get("type", [])
        self._type_names: list[str] = [declared] if isinstance(declared, str) else declared
        self.types = tuple(_PYTHON_TYPES[name] for name in self._type_names)
        self._bound = 1 << (31 if schema.get("format") == "int32" else 63)
        self.kind = _kind(schema)
        self.is_string = self.types == (str,)
        self.choices: list[str] = schema.get("enum", [])
        self.pattern: str | None = schema.get("pattern")
        self.description: str = schema.get("description", "")
        self.required = required
        zero = schema.get("x-go-zero", "kept" if self.kind == "block" else "omitted")
        self.always_written = required or zero == "written"
        self.keeps_zero = required or zero != "omitted"
        self.fields = _fields(file, name, schema) if self.kind == "block" else {}
        self.written_fields = [(key, field) for key, field in self.fields.items() if field.always_written]
        self.by_lower_case = {key.lower(): key for key in self.fields}
        self.decoded = _shape({"$ref": schema["x-go-decoded"]}, file) if "x-go-decoded" in schema else None
        if self.kind in ("list", "map"):
            self.item = _shape(schema["items" if self.kind == "list" else "additionalProperties"], file)

    @property
    def expected(self) -> str:
        return " or ".join(TYPE_NAMES[name] for name in self._type_names)

    def accepts(self, value: Any) -> bool:
        if type(value) is int and self.types:
            return int in self.types and -self._bound <= value < self._bound
        return not self.types or type(value) in self.types

    def zero(self) -> Any:
        if self.kind == "block":
            return {key: field.zero() for key, field in self.written_fields}
        return self.types[0]() if self.types else None


@cache
def shape_of(schema_name: str, definition: str = "") -> Shape:
    """The shape of a whole document, or of one of its schema's `$defs`."""
    file = f"{schema_name}.json"
    return _shape({"$ref": f"#/$defs/{definition}"} if definition else load_schema(file), file)


def _shape(schema: Json, file: str, *, required: bool = False) -> Shape:
    name = ""
    if "$ref" in schema:
        other_file, _, name = schema["$ref"].partition("#/$defs/")
        file = other_file or file
        schema = load_schema(file)["$defs"][name] | schema
    return Shape(schema, file, name, required=required)


_FIELDS: dict[tuple[str, str], dict[str, Shape]] = {}


def _fields(file: str, name: str, schema: Json) -> dict[str, Shape]:
    """Made once for each definition, however often it is referred to."""
    if (file, name) not in _FIELDS:
        required = schema.get("required", ())
        _FIELDS[file, name] = {
            key: _shape(field, file, required=key in required) for key, field in schema["properties"].items()
        }
    return _FIELDS[file, name]


def _kind(schema: Json) -> Kind:
    if "properties" in schema:
        return "block"
    if "items" in schema:
        return "list"
    if "additionalProperties" in schema:
        return "map"
    return "raw" if schema.get("type", "object") == "object" else "scalar"
