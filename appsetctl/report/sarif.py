"""SARIF 2.1.0, as code scanning reads it."""

from collections.abc import Iterable
from pathlib import PureWindowsPath
from urllib.parse import quote

from appsetctl.model.findings import RuleSummary
from appsetctl.model.parameters import Json
from appsetctl.model.problem import Location, Problem
from appsetctl.report.json_writer import dump_json
from appsetctl.version import VERSION

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render_sarif(problems: Iterable[Problem], rules: Iterable[RuleSummary]) -> str:
    known = {rule.id: rule for rule in rules}
    results = []
    for problem in problems:
        known.setdefault(problem.code, RuleSummary(problem.code, problem.severity, "About lint's own input."))
        results.append(_result(problem, list(known).index(problem.code)))
    driver = {"name": "appsetctl", "version": VERSION, "rules": list(map(_rule, known.values()))}
    runs = [{"tool": {"driver": driver}, "results": results}]
    return dump_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": runs})


def _rule(rule: RuleSummary) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(problem: Problem, rule_index: int) -> Json:
    text = problem.message + (f"\nfix: {problem.fix}" if problem.fix else "")
    return {
        "ruleId": problem.code,
        "ruleIndex": rule_index,
        "level": problem.severity,
        "message": {"text": _literal(text)},
        "locations": [_location(problem.location)] if problem.location else [],
    }


def _literal(text: str) -> str:
    """In a message, `[text](target)` is a link."""
    return text.replace("](", "\\](")


def _location(location: Location) -> Json:
    uri = quote(location.file, errors="surrogateescape")
    if PureWindowsPath(location.file).is_absolute():  # On another drive than the current folder.
        uri = PureWindowsPath(location.file).as_uri()
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": location.line or 1}}
    }
