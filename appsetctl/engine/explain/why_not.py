"""`--why-not`: where in the generator tree a thing is dropped, or what it becomes."""

from collections.abc import Iterator
from pathlib import Path

from appsetctl.engine.explain.candidates import Thing
from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.tree import generator_of, state_of
from appsetctl.generators.walk import COMBINING, Node
from appsetctl.model.explanation import Finding, WhyNot

_ORDER = ("yields", "dropped", "undecided", "absent")
_DOES = {"failed": "fails", "unknown": "cannot be predicted", "not run": "does not run"}


def why_not(text: str, trace: Trace, cwd: Path) -> WhyNot:
    search = _Search(Thing(text, trace, cwd), trace)
    found = dict.fromkeys(f for node in trace.nodes if node.kind not in COMBINING for f in search.at(node))
    findings = sorted(found, key=lambda finding: _ORDER.index(finding.verdict))
    # A git generator does not know a cluster, which is worth saying only if no other generator does.
    if any(finding.verdict in ("yields", "dropped") for finding in findings):
        findings = [finding for finding in findings if finding.verdict != "absent"]
    return WhyNot(text, trace.application_set, trace.outcome.status, tuple(findings))


class _Search:
    def __init__(self, thing: Thing, trace: Trace) -> None:
        self._thing, self._trace = thing, trace
        self._generators = {node.path: generator_of(trace, node) for node in trace.nodes}

    def at(self, node: Node) -> Iterator[Finding]:
        thing, generator = self._thing, self._generators[node.path]
        state, reason = state_of(self._trace, node)
        if state != "ran":
            yield Finding("undecided", thing.name, generator, f"the generator {_DOES[state]}: {reason}")
        varies = self._trace.varies(node.path)
        for run, outer, rows in self._trace.passes.get(node.path, []):
            known = thing.known_to(run)
            own = [row for row in rows if thing.is_in(row, known)]
            for row in own:
                yield from self._fates(row)
            paired_with = outer.describe() if outer and varies else None
            for subject, reason in known.rejected.items():
                yield Finding("dropped", subject, generator, reason, paired_with=paired_with)
            if not (own or known.rejected):
                yield Finding("absent", thing.name, generator, known.if_unknown)

    def _fates(self, start: Row) -> Iterator[Finding]:
        """Of every parameter set that it is a part of."""
        origin = start.live.origins[0]
        ends = [row for row in self._trace.rows_with(origin) if row.dropped or row.is_at_top]
        if not ends:
            reason = "it is found, but the matrix or merge that holds this generator has no result"
            yield Finding("undecided", str(origin), self._generators[start.run.path], reason)
        for row in ends:
            others = " and ".join(str(each) for each in row.live.origins if each is not origin) or None
            finding = Finding("dropped", str(origin), self._generators[row.run.path], paired_with=others)
            if row.dropped:
                yield finding._replace(reason=row.dropped)
            elif row.application is None:
                reason = row.error.message if row.error else "the set has an error"
                yield finding._replace(verdict="undecided", reason=f"it reaches the template, but {reason}")
            else:
                name = row.application.name
                fault = self._trace.faults.get(name)
                yield finding._replace(
                    verdict="yields", application=name, reason=fault.message if fault else None
                )
