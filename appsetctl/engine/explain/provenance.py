"""Which element, file or cluster each parameter came from."""

from collections.abc import Iterator
from typing import Any

from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.values import leaves, plain, starts_with
from appsetctl.generators.walk import COMBINING
from appsetctl.golang.fmt import format_value
from appsetctl.gotemplate.inspect import field_paths
from appsetctl.model.differences import ABSENT, same, value_at
from appsetctl.model.explanation import Parameter
from appsetctl.model.parameters import Origin
from appsetctl.model.problem import KeyPath, Location
from appsetctl.render.legacy import placeholders


def parameters_of(trace: Trace, row: Row) -> Iterator[Parameter]:
    """In the order of their origins."""
    origins = row.live.origins
    by_rank = sorted(origins, key=_rank, reverse=True)
    read = read_paths(trace)
    found = []
    for path, value in leaves(plain(row.values), into_lists=False):
        offers = [(origin, _offer(trace, origin, path, value)) for origin in by_rank]
        winner = next((origin for origin, offer in offers if same(offer, value)), None)
        origin, location = (
            _source(trace, winner, path) if winner else (_intruder(trace, row, path, value), None)
        )
        lost = tuple((str(o), offer) for o, offer in offers if offer is not ABSENT and not same(offer, value))
        is_read = any(starts_with(path, each) or starts_with(each, path) for each in read)
        order = next((i for i, each in enumerate(origins) if each is winner), len(origins))
        found.append((order, Parameter(path, value, origin, location, is_read, lost)))
    return (parameter for _, parameter in sorted(found, key=lambda pair: pair[0]))


def _rank(origin: Origin) -> list[int]:
    """A matrix's first generator wins, and a merge's last."""
    path = origin.generator
    return [
        int(path[at + 2]) * (-1 if key == "matrix" else 1) for at, key in enumerate(path) if key in COMBINING
    ]


def _offer(trace: Trace, origin: Origin, path: KeyPath, final: Any) -> Any:
    """What the origin gave for a parameter. Its path may lead into raw JSON, which `plain` opens."""
    value: Any = trace.yielded(origin)
    for key in path:
        value = value_at(value if isinstance(value, dict) else plain(value), (key,))
        if value is ABSENT:
            return value
    is_printed = isinstance(final, str) and not trace.application_set.go_template  # A matrix does that.
    return format_value(value) if is_printed and plain(value) != final else plain(value)


def _source(trace: Trace, origin: Origin, path: KeyPath) -> tuple[str, Location | None]:
    own = trace.rows_with(origin)[0]
    spec, locate = own.run.spec, trace.application_set.locate
    if str(path[0]).startswith("values.") and not trace.application_set.go_template:
        path = ("values", str(path[0]).removeprefix("values."))
    if origin.subject == "element":
        is_listed = own.index < len(spec.get("elements") or ())
        place = ("elements", own.index, *path) if is_listed else ("elementsYaml",)
        return str(origin), locate((*origin.generator, *place), 0)
    if path[0] == "values" and len(path) == 2 and path[1] in spec.get("values", {}):
        return f"the `values` of the {origin.generator[-1]} generator", locate((*origin.generator, *path), 0)
    return str(origin), None


def _intruder(trace: Trace, row: Row, path: KeyPath, value: Any) -> str:
    """None of the row's origins gave the value: merge/override-leaks-through-a-shared-map."""
    for node in trace.nodes:
        overrides = any(key == "merge" and node.path[i + 2] != 0 for i, key in enumerate(node.path[:-1]))
        if overrides and node.kind not in COMBINING and starts_with(node.path, row.run.path):
            for other in trace.rows_at(node.path):
                if other.dropped is None and same(_offer(trace, other.live.origins[0], path, value), value):
                    return f"{other.live.describe()}, whose override leaks through a shared map"
    return "a write by another parameter set or its template, into a map that they share"


def read_paths(trace: Trace) -> tuple[KeyPath, ...]:
    """The parameters that a merge key, a template or the patch names."""
    paths: list[KeyPath] = [(key,) for node in trace.nodes for key in node.spec.get("mergeKeys") or ()]
    is_go = trace.application_set.go_template
    texts = (text for path, value in leaves(trace.application_set.spec) for text in (*path, value))
    for text in dict.fromkeys(text for text in texts if isinstance(text, str) and "{{" in text):
        paths += field_paths(text) if is_go else [(name,) for name in placeholders(text)]
    return tuple(dict.fromkeys(paths))
