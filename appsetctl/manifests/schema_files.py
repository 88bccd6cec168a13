"""The JSON Schemas that ship with appsetctl, and checking a document against one."""

import json
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from appsetctl.manifests.documents import Document
from appsetctl.manifests.wording import TYPE_NAMES, near_name, type_name
from appsetctl.model.differences import dotted
from appsetctl.model.errors import CannotPredict
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

_PACKAGE = Path(__file__).parent.parent


@cache
def load_schema(name: str) -> Json:
    """The schema `name`, with or without `.json`. It is shared: do not change it."""
    file = name.removesuffix(".json") + ".json"
    in_wheel = _PACKAGE / "schemas" / file
    path = in_wheel if in_wheel.exists() else _PACKAGE.parent / "schemas" / file
    schema: Json = json.loads(path.read_bytes())
    return schema


def check_document(document: Document, schema_name: str) -> None:
    """Raise CannotPredict for the first fault. No value is quoted: it may be a credential."""
    for fault in document.faults:
        location = document.locate()._replace(line=fault.line)
        raise CannotPredict(fault.text, fix="Put it in quotes.", code="unreadable", location=location)
    errors = list(_validator(schema_name).iter_errors(document.data))
    if errors:
        # A misspelt field is also a missing one; its near name is the better hint.
        error = _most_specific(min(errors, key=lambda error: error.validator != "additionalProperties"))
        key_path, message, fix = _explain(error)
        raise CannotPredict(message, fix=fix, code="invalid-input", location=document.locate_key(key_path))


@cache
def _validator(schema_name: str) -> "Validator":
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    def shipped(uri: str) -> Resource[Any]:
        return Resource.from_contents(load_schema(uri.rpartition("/")[2]))

    registry: Registry[Any] = Registry(retrieve=shipped)  # type: ignore[call-arg]
    return Draft202012Validator(load_schema(schema_name), registry=registry)


def _most_specific(error: "ValidationError") -> "ValidationError":
    """Of the alternatives of `oneOf` or `anyOf`, follow the one that fits best."""
    while error.context:
        branches: dict[Any, list[ValidationError]] = {}
        for inner in error.context:
            branches.setdefault(inner.relative_schema_path[0], []).append(inner)
        branch = min(branches.values(), key=lambda errors: sum(map(_misfit, errors)))
        error = min(branch, key=lambda error: error.validator != "additionalProperties")
    return error


def _misfit(error: "ValidationError") -> int:
    rules_out = error.validator == "const" or (error.validator == "type" and not error.relative_path)
    return 100 if rules_out else 1


def _explain(error: "ValidationError") -> tuple[KeyPath, str, str]:
    path: KeyPath = tuple(error.absolute_path)
    where = dotted(path) or "the document"
    rule: Any = error.validator_value
    value: Any = error.instance
    match error.validator:
        case "additionalProperties":
            return _unknown_field(error, path)
        case "required":
            missing = next(key for key in rule if key not in value)
            return path, f"{dotted((*path, missing))} is missing", f"Add `{missing}`."
        case "type":
            wanted = " or ".join(TYPE_NAMES[name] for name in ([rule] if isinstance(rule, str) else rule))
            quote = "string" in rule and isinstance(value, int | float)
            fix = "Put it in quotes." if quote else f"Write it as {wanted}."
            return path, f"{where} must be {wanted}, not {type_name(value)}", fix
        case "enum" | "const":
            choices = [str(choice) for choice in (rule if error.validator == "enum" else [rule])]
            near = near_name(value, choices) if isinstance(value, str) else None
            fix = f"Did you mean `{near}`?" if near else "Use a listed value."
            return path, f"{where} must be {'one of ' if choices[1:] else ''}{', '.join(choices)}", fix
        case "minItems" | "minLength" | "minProperties" if rule == 1:
            return path, f"{where} must not be empty", "Fill it in, or remove it."
        case "minimum" | "maximum":
            bound = "least" if error.validator == "minimum" else "most"
            return path, f"{where} must be at {bound} {rule}", "Change the number."
        case "pattern":
            return path, f"{where} must match {rule}", "Correct its form."
    return path, f"{where} is not valid here ({error.validator})", "Compare it with the documentation."


def _unknown_field(error: "ValidationError", path: KeyPath) -> tuple[KeyPath, str, str]:
    schema: Any = error.schema
    value: Any = error.instance
    known, patterns = list(schema.get("properties", ())), schema.get("patternProperties", ())
    key = next(key for key in value if key not in known and not any(re.search(p, key) for p in patterns))
    near = near_name(key, known)
    fix = f"Did you mean `{near}`?" if near else f"The fields here are {', '.join(known)}."
    return (*path, key), f"unknown field {dotted((*path, key))}", fix
