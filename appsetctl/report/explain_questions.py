"""The answers to `--why-not` and `--eval` as text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from appsetctl.model.explanation import Evaluation, Finding, WhyNot
from appsetctl.report.explain_parts import (
    STATES,
    Remarked,
    columns,
    folded,
    generator_spans,
    literal,
    more,
)
from appsetctl.report.lines import Line
from appsetctl.report.wording import counted

_MOST_FINDINGS = 6
_MOST_RESULTS = 20


def why_not_lines(answer: WhyNot) -> Iterator[Line]:
    yielded = list({f.application: f for f in answer.findings if f.verdict == "yields"}.values())
    others = [finding for finding in answer.findings if finding.verdict != "yields"]
    owner = answer.application_set
    if yielded:
        does = f"yields {counted(len(yielded), 'Application')}"
    elif answer.status == "unknown":
        does = "yields no Application that is known"
    else:
        does = "yields no Application"
    yield Line([(answer.thing, "bold"), (f" {does} in {owner.name}", ""), (f"  {owner.location}", "dim")])
    if answer.status in STATES:
        yield Line([(STATES[answer.status], "red")], 2)
    shown, hidden = folded(sorted(yielded, key=lambda finding: not finding.reason), _MOST_FINDINGS)
    yield from columns(list(map(_yielded, shown)), 2)
    yield from more(hidden, 2)
    by_generator = defaultdict(list)
    for finding in others:
        by_generator[finding.generator].append(finding)
    for generator, findings in by_generator.items():
        yield Line(generator_spans(generator), 2)
        yield from _objections(findings)


def _yielded(finding: Finding) -> Remarked:
    spans = [("→ ", "green"), (finding.application or "(no name)", "")]
    if finding.reason:
        return Remarked(spans, f"but {finding.reason}", "red")
    return Remarked(spans, " and ".join(filter(None, (finding.subject, finding.paired_with))))


def _objections(findings: list[Finding]) -> Iterator[Line]:
    alike: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[finding.subject, finding.reason].append(finding)
    # Among many files of one directory, the near miss is the one with a reason of its own.
    counts = Counter(reason for _, reason in alike)
    shown, hidden = folded(sorted(alike.values(), key=lambda g: counts[g[0].reason]), _MOST_FINDINGS)
    for first, *rest in shown:
        further = f", and {len(rest):,} more" if rest else ""
        paired = f" (with {first.paired_with}{further})" if first.paired_with else ""
        verb = " is dropped" if first.verdict == "dropped" else ""
        yield Line([(f"{first.subject}{paired}{verb}: ", ""), (first.reason or "", "yellow")], 4)
    yield from more(hidden, 4)


def evaluation_lines(evaluations: Sequence[Evaluation]) -> Iterator[Line]:
    """One result stands alone, so that it reads like the field that it would fill."""
    if not evaluations:
        yield Line([("No parameter set reaches the template, so there is nothing to try it on.", "")])
    elif len(evaluations) == 1:
        result = evaluations[0].result  # An error is among the problems.
        yield from (Line([(text, "")], hang=None) for text in ([] if result is None else result.split("\n")))
    else:
        shown, hidden = folded(sorted(evaluations, key=lambda each: not each.error), _MOST_RESULTS)
        yield from columns(list(map(_evaluated, shown)), 0)
        failing = sum(bool(each.error) for each in evaluations) - sum(bool(each.error) for each in shown)
        yield from more(hidden, 0, f"({failing:,} of them fail)" if failing else "")


def _evaluated(evaluation: Evaluation) -> Remarked:
    spans = [(evaluation.application or evaluation.subject, "dim")]
    if evaluation.error:
        return Remarked(spans, f"fails: {evaluation.error}", "red")
    return Remarked(spans, literal(evaluation.result), "")
