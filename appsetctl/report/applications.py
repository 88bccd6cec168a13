"""What `generate` prints."""

from collections.abc import Callable, Iterator
from typing import Literal

from appsetctl.model.application import Application
from appsetctl.model.outcome import Generation
from appsetctl.report.escaping import without_leading_commands
from appsetctl.report.json_writer import dump_json
from appsetctl.report.lines import Line, cell_width, render_lines, shown
from appsetctl.report.terminal import Terminal

ApplicationsFormat = Literal["table", "wide", "yaml", "json", "name"]

_GAP = 2
_WIDEST_COLUMN = 253  # A longer cell juts out, and does not pad every other row.
_FURTHER_INDENT = 4


def render_applications(generation: Generation, format: ApplicationsFormat, terminal: Terminal) -> str:
    applications = generation.applications
    if format == "json":
        return dump_json([application.manifest for application in applications])
    if format == "yaml":
        from appsetctl.manifests.writer import dump_yaml_stream

        return dump_yaml_stream([application.manifest for application in applications])
    if format == "name":
        names = "".join(f"{shown(application.name, terminal)}\n" for application in applications)
        return without_leading_commands(names)
    if not applications:
        return ""
    columns = _COLUMNS | (_WIDE_COLUMNS if format == "wide" else {})
    if any(application.stand_in for application in applications):
        columns["NOTE"] = lambda application: "stand-in" if application.stand_in else ""
    rows = [[shown(cell(each) or "-", terminal) for cell in columns.values()] for each in applications]
    return render_lines(_table([list(columns), *rows], terminal.width), terminal)


def _of_sources(application: Application, *fields: str) -> str:
    """The first of `fields` that each source has."""
    dry_source = application.spec.get("sourceHydrator", {}).get("drySource")
    sources = [dry_source] if dry_source else application.sources
    values = (next(filter(None, map(source.get, fields)), None) for source in sources)
    return ",".join(dict.fromkeys(filter(None, values)))


def _sync(application: Application) -> str:
    automated = application.spec.get("syncPolicy", {}).get("automated")
    if automated is None or automated.get("enabled") is False:
        return "manual"
    return ",".join(["auto", *(option for option in ("prune", "selfHeal") if automated.get(option))])


_COLUMNS: dict[str, Callable[[Application], str | None]] = {
    "NAME": lambda application: application.name,
    "SET": lambda application: application.owner,
    "CLUSTER": lambda each: each.destination.get("name") or each.destination.get("server"),
    "NAMESPACE": lambda application: application.destination.get("namespace"),
    "SOURCE": lambda application: _of_sources(application, "chart", "path"),
    "REVISION": lambda application: _of_sources(application, "targetRevision"),
}
_WIDE_COLUMNS: dict[str, Callable[[Application], str | None]] = {
    "PROJECT": lambda application: application.spec.get("project"),
    "SYNC": _sync,
    "REPOSITORY": lambda application: _of_sources(application, "repoURL"),
    "FROM": lambda application: application.parameters.describe() if application.parameters else None,
}


def _table(rows: list[list[str]], width: int | None) -> Iterator[Line]:
    widths = [min(max(map(cell_width, column)), _WIDEST_COLUMN) + _GAP for column in zip(*rows, strict=True)]
    bands = _bands(widths, width)
    for number, row in enumerate(rows):
        cells = [
            cell + " " * max(room - cell_width(cell), _GAP) for cell, room in zip(row, widths, strict=True)
        ]
        for band in bands:
            text = "".join(cells[band]).rstrip(" ")
            yield Line([(text, "" if number else "bold")], _FURTHER_INDENT if band.start else 0, hang=None)


def _bands(widths: list[int], width: int | None) -> list[slice]:
    """Columns that do not fit go on further lines of each row: nothing is cut."""
    starts, used = [0], widths[0]
    for column, room in enumerate(widths[1:], 1):
        if width is not None and used + room - _GAP > width:
            starts.append(column)
            used = _FURTHER_INDENT
        used += room
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(widths)], strict=True)]
