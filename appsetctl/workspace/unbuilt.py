"""The overlays and charts that shape sets, and that nobody asked to build."""

import json
import re
from collections.abc import Iterator

from appsetctl.workspace.charts import Chart
from appsetctl.workspace.config import Tool
from appsetctl.workspace.inventory import Inputs, Unbuilt
from appsetctl.workspace.loose import text_at
from appsetctl.workspace.overlays import Delivery
from appsetctl.workspace.survey import CHART_FILE, Survey
from appsetctl.workspace.watched import as_globs, patterns_in_data
from appsetctl.world.git.tree import join


def find_unbuilt(survey: Survey) -> list[Unbuilt]:
    charts = [
        Unbuilt(
            "helm",
            chart.directory or ".",
            chart.set_names,
            chart.inputs,
            chart.watched_patterns,
            build_lines(survey, "helm", chart.directory),
        )
        for chart in unbuilt_charts(survey).values()
        if chart.holds_sets
    ]
    return [*_shaping_overlays(survey), *charts]


def unbuilt_overlays(survey: Survey) -> list[str]:
    """Those in the scope, and those outside it that deliver a file in it."""
    built = {built.directory for built in survey.builds}
    return [
        directory
        for directory in survey.overlays.tops
        if directory not in built
        and not survey.scope.excludes(directory)
        and (
            survey.scope.includes(directory)
            or any(survey.lists(delivery.path) for delivery in survey.overlays.deliveries(directory))
        )
    ]


def unbuilt_charts(survey: Survey) -> dict[str, Chart]:
    return {
        directory: chart
        for directory, chart in sorted(survey.charts.items())
        if join(directory, CHART_FILE) not in survey.consumed
    }


def build_lines(survey: Survey, tool: Tool, directory: str) -> str:
    """The entry of appsetctl.yaml; for a chart, with the values files of its first user."""
    lines = ["build:", f"  - {tool}: {yaml_word(survey.scope.in_config(directory))}"]
    chart = survey.charts.get(directory) if tool == "helm" else None
    named = chart.uses[0].values_files if chart and chart.uses else []
    if files := [yaml_word(survey.scope.in_config(file)) for file in named if survey.tree.is_file(file)]:
        lines.append(f"    values: [{', '.join(files)}]")
    return "\n".join(lines)


def yaml_word(text: str) -> str:
    is_plain = re.fullmatch(
        r"\.|[A-Za-z_][\w-]*+[./][\w./-]*+|(?!(?i:yes|off|true|false|null)$)[a-z][\w-]{2,}", text
    )
    return text if is_plain else json.dumps(text)


def is_altered(delivery: Delivery) -> bool:
    """A namespace that it only fills in is taken to be Argo CD's."""
    own_namespace = text_at(delivery.document.data, "metadata", "namespace") if delivery.document else ""
    return bool(delivery.patches) or own_namespace not in ("", delivery.namespace)


def _shaping_overlays(survey: Survey) -> Iterator[Unbuilt]:
    for directory in unbuilt_overlays(survey):
        shaped = [
            delivery
            for delivery in survey.overlays.deliveries(directory)
            if delivery.is_set
            and (is_altered(delivery) or (delivery.document and not survey.lists(delivery.path)))
        ]
        if not shaped:
            continue
        patches = [patch for delivery in shaped for patch in delivery.patches]
        unlisted = [item for item in shaped if item.document and not survey.lists(item.path)]
        files = {file for item in shaped for file in (item.path, *item.listed_in)}
        contents = {id(patch): list(patch.content) for patch in patches}
        yield Unbuilt(
            "kustomize",
            directory or ".",
            frozenset(item.document.name for item in shaped if item.document),
            Inputs(frozenset(files.union(*(patch.files for patch in patches)))),
            as_globs(
                patterns_in_data(
                    [*contents.values(), *(item.document.data for item in unlisted if item.document)]
                )
            ),
            build_lines(survey, "kustomize", directory),
            frozenset(item.path for item in shaped if item.document and survey.lists(item.path)),
        )
