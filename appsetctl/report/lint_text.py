"""Findings for people: each with its line and its fix, then the totals."""

from collections import Counter

from appsetctl.model.findings import Findings
from appsetctl.report.lines import Line, render_lines
from appsetctl.report.problems import render_problems
from appsetctl.report.terminal import Terminal
from appsetctl.report.wording import counted


def render_text(findings: Findings, terminal: Terminal) -> str:
    listing = render_problems(findings.problems, terminal, excerpts=findings.texts)
    return listing + ("\n" if listing else "") + render_summary(findings, terminal)


def render_summary(findings: Findings, terminal: Terminal) -> str:
    counts = Counter(problem.severity for problem in findings.problems)
    totals = [
        counted(counts[severity], severity) for severity in ("error", "warning", "note") if counts[severity]
    ]
    verdict = (
        f"{', '.join(totals) or 'No warnings or errors'} in {counted(len(findings.application_sets), 'set')}."
    )
    hidden = f" --notes shows {counted(findings.hidden_notes, 'note')}." if findings.hidden_notes else ""
    style = "bold red" if counts["error"] else "bold yellow" if counts["warning"] else "bold green"
    lines = [Line([(verdict, style), (hidden, "dim")])]
    if partly := sum(not each.fully_checked for each in findings.application_sets):
        gap = f"{counted(partly, 'set')} could be checked only in part: the notes say what is missing."
        lines.append(Line([(gap, "")]))
    return render_lines(lines, terminal)
