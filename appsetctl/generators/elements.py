"""The list generator."""

from typing import Any

from appsetctl.generators.context import Context
from appsetctl.generators.parameters import flatten
from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.fmt import format_value
from appsetctl.golang.json import as_floats
from appsetctl.golang.yaml_reader import load_first, steps_to_parse
from appsetctl.model.errors import ArgoCDError, CannotPredict
from appsetctl.model.parameters import Json, Origin, ParameterSet
from appsetctl.model.problem import KeyPath
from appsetctl.world.fixtures.credentials import without_login

_LONGEST_NAME = 60


def generate(spec: Json, path: KeyPath, context: Context) -> list[ParameterSet]:
    elements = []
    for index, element in enumerate(spec.get("elements") or ()):
        place = (*path, "elements", index)
        if not isinstance(element, dict):
            raise ArgoCDError(
                f"element {index + 1} of the list is not a map",
                fix="Write it as `key: value`.",
                key_path=place,
            )
        elements.append(as_floats(element) if context.go_template else _flat_strings(element, place))
    if spec.get("elementsYaml"):
        elements += _parse_elements(spec["elementsYaml"], (*path, "elementsYaml"))
    return [ParameterSet(values, (Origin("element", _name(values), path, values),)) for values in elements]


def _flat_strings(element: Json, path: KeyPath) -> Json:
    values = element.get("values", {})
    if not isinstance(values, dict):
        raise ArgoCDError(
            "without goTemplate, an element's `values` must be a map",
            fix="Rename the key, or set `goTemplate: true`.",
            key_path=(*path, "values"),
        )
    members: list[tuple[KeyPath, Any]] = [
        ((key,), value) for key, value in element.items() if key != "values"
    ]
    members += [(("values", key), value) for key, value in values.items()]
    flat = {}
    for place, value in members:
        name = ".".join(map(str, place))
        if not isinstance(value, str):
            raise ArgoCDError(
                f"without goTemplate an element may hold only strings, and `{name}` is not one",
                fix="Quote the value, or set `goTemplate: true`.",
                key_path=(*path, *place),
            )
        flat[name] = value
    return flat


def _parse_elements(text: str, path: KeyPath) -> list[Json]:
    fix = "It must be a YAML list of maps; in a matrix, write `{{ .items | toJson }}`."
    try:
        allowance().spend(steps_to_parse(text))
        items = load_first(text)
    except GoError as error:
        raise ArgoCDError(f"elementsYaml is not YAML: {error}", fix=fix, key_path=path) from None
    except BeyondReach as error:
        raise CannotPredict(f"elementsYaml: {error}", code="limit", key_path=path) from None
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, dict | None) for item in items):
        raise ArgoCDError("elementsYaml is not a list of maps", fix=fix, key_path=path)
    return [as_floats(item or {}) for item in items]


def _name(values: Json) -> str:
    """An element has no name of its own, so its first few plain values stand for one."""
    plain = [item for item in values.items() if not isinstance(item[1], dict | list)]
    shown = plain or list(flatten(values).items())
    text = without_login(", ".join(f"{key}={format_value(value)}" for key, value in shown[:3]), "***@")
    return f"{{{text}}}" if len(text) <= _LONGEST_NAME else f"{{{text[:_LONGEST_NAME]}…}}"
