"""The controller skips an Application whose project does not exist."""

from collections.abc import Iterator

from appsetctl.lint.rule import Finding, Rule, already_found, skipped_for
from appsetctl.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    yield from already_found(subject, RULE.id)
    yield from skipped_for(subject, RULE.id)


RULE: Rule = Rule("unknown-project", "error", "An Application's project is empty, or does not exist.", check)
