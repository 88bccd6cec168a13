"""The matrix generator: every pair of two generators' parameter sets."""

from appsetctl.generators.context import Context
from appsetctl.generators.dispatch import check_size, pay_for_values, run_child
from appsetctl.generators.overlay import overlay
from appsetctl.golang.fmt import format_value
from appsetctl.model.errors import AppsetctlError, ArgoCDError
from appsetctl.model.parameters import Json, ParameterSet
from appsetctl.model.problem import KeyPath


def generate(spec: Json, path: KeyPath, context: Context) -> list[ParameterSet]:
    children = spec.get("generators") or []
    if len(children) != 2:
        raise ArgoCDError(
            f"a matrix takes exactly two generators, and this one has {len(children)}",
            fix="For a third dimension, nest a matrix in it."
            if len(children) > 2
            else "Add one, or drop the matrix.",
            key_path=path,
        )
    pairs = []
    for first in run_child(children[0], (*path, "generators", 0), context):
        try:
            seconds = run_child(children[1], (*path, "generators", 1), context, first)
        except AppsetctlError as error:
            if first.describe() not in error.message:
                error.message += f" (in the matrix, with {first.describe()})"
            raise
        for second in seconds:
            if context.go_template:
                values = overlay(second.values, first.values, path)
            else:
                values = _join_printed(first, second, path)
            pay_for_values(len(values))
            pairs.append(ParameterSet(values, first.origins + second.origins))
        check_size(len(pairs), path)
    return pairs


def _join_printed(first: ParameterSet, second: ParameterSet, path: KeyPath) -> Json:
    joined = {key: format_value(value) for key, value in first.values.items()}
    for key, value in second.values.items():
        text = format_value(value)
        if joined.setdefault(key, text) != text:
            raise ArgoCDError(
                f"without goTemplate, the two generators of a matrix must agree on `{key}`: "
                f"{first.describe()} gives {joined[key]!r}, and {second.describe()} gives {text!r}",
                fix="Set `pathParamPrefix` on one of them."
                if key.startswith("path")
                else "Rename one of the two.",
                key_path=path,
            )
    return joined
