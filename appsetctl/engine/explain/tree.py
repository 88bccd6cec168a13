"""The generator tree, with what passed through it."""

from collections.abc import Iterator
from typing import Any

from appsetctl.engine.explain.rejections import left_out
from appsetctl.engine.explain.trace import Row, Trace, parent_of
from appsetctl.engine.explain.values import plain, starts_with
from appsetctl.generators.selector import parse_selector
from appsetctl.generators.walk import COMBINING, Node
from appsetctl.model.errors import AppsetctlError, ArgoCDError
from appsetctl.model.explanation import Branch, Generator, Passage, State, Step
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

_NAMING_FIELDS = ("organization", "owner", "group", "project", "teamProject", "repo")


def branches(trace: Trace, parent: KeyPath | None = None) -> tuple[Branch, ...]:
    return tuple(_branch(trace, node) for node in trace.nodes if parent_of(node.path) == parent)


def way_to(trace: Trace, row: Row) -> Iterator[Step]:
    for node in trace.nodes:
        origins = [origin for origin in row.live.origins if starts_with(origin.generator, node.path)]
        if origins:
            depth = sum(key in COMBINING for key in node.path[:-1])
            yield Step(generator_of(trace, node), depth, None if node.kind in COMBINING else str(origins[0]))


def generator_of(trace: Trace, node: Node) -> Generator:
    parts = [_summary(node)]
    if selector := _selector(node.entry.get("selector")):
        parts.append(f"then selector {selector}")
    return Generator(node.path, ", ".join(filter(None, parts)), trace.application_set.locate(node.path, 0))


def state_of(trace: Trace, node: Node) -> tuple[State, str | None]:
    if not trace.generators_ran:
        return "not run", "the set is not accepted as it is written"
    for error in trace.generator_errors:
        culprit = _culprit(trace, error)
        if culprit and starts_with(culprit, node.path):
            state: State = "failed" if isinstance(error, ArgoCDError) else "unknown"
            return state, error.message if culprit == node.path else f"see its {culprit[-1]} generator"
    if trace.passes.get(node.path):
        return "ran", None
    parent = next((each for each in trace.nodes if each.path == parent_of(node.path)), None)
    state, reason = state_of(trace, parent) if parent else ("failed", None)
    if state == "ran":
        return "not run", "the matrix's first generator leaves nothing"
    return "not run", reason if state == "not run" else "an earlier generator has no result"


def _branch(trace: Trace, node: Node) -> Branch:
    rows = trace.rows_at(node.path)
    return Branch(
        generator_of(trace, node),
        *state_of(trace, node),
        runs=len(trace.passes.get(node.path, ())),
        passages=tuple(map(_passage, rows)),
        selected=sum(row.selected for row in rows),
        left_out=tuple(left_out(trace, node).items()),
        children=branches(trace, node.path),
    )


def _passage(row: Row) -> Passage:
    return Passage(
        row.live.describe(),
        plain(row.values),
        row.outer.describe() if row.outer else None,
        row.dropped,
        row.application.name if row.application else None,
        row.error.message if row.error else None,
    )


def _culprit(trace: Trace, error: AppsetctlError) -> KeyPath | None:
    """The deepest generator that holds the error's place, or whose entry does."""
    place = error.key_path or ()
    holders = [node.path for node in trace.nodes if starts_with(place, node.path[:-1])]
    return max(holders, key=lambda path: (len(path), starts_with(place, path)), default=None)


def _summary(node: Node) -> str:
    spec = node.spec
    match node.kind:
        case "git":
            field = "directories" if spec.get("directories") else "files"
            patterns = (
                f"{'not ' if item.get('exclude') else ''}{item.get('path', '')}"
                for item in spec.get(field, ())
            )
            return f"{field} {', '.join(patterns)}"
        case "clusters":
            return _selector(spec.get("selector"))
        case "merge":
            return f"by {', '.join(spec.get('mergeKeys') or ['no key'])}"
        case "plugin":
            return str(spec.get("configMapRef", {}).get("name", ""))
        case "clusterDecisionResource":
            return spec.get("name") or _selector(spec.get("labelSelector"))
        case "pullRequest" | "scmProvider":
            return _forge(spec)
    return ""


def _forge(spec: Json) -> str:
    for provider, settings in spec.items():
        if provider not in ("values", "template") and isinstance(settings, dict):
            return f"{provider} {'/'.join(settings[key] for key in _NAMING_FIELDS if settings.get(key))}"
    return ""


def _selector(spec: Any) -> str:
    try:
        return str(parse_selector(spec or {}, (), values_are_labels=False))
    except ArgoCDError:
        return "(see its line)"  # It is invalid, or becomes valid only once a matrix has rendered it.
