"""One generator's error freezes the whole set: nothing is created, updated or deleted."""

from collections.abc import Iterator

from appsetctl.lint.rule import Finding, Rule, already_found
from appsetctl.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    return already_found(subject, RULE.id)


RULE: Rule = Rule("generator-error", "error", "A generator fails.", check)
