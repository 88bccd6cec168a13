"""The controller skips an Application whose destination is not exactly one registered cluster."""

from collections.abc import Iterator

from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    return (Finding.of(problem, series="skipped") for problem in subject.skipped if problem.code == RULE.id)


RULE: Rule = Rule("invalid-destination", "error", "An Application's destination names no one cluster.", check)
