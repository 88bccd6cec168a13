"""One template that fails, for one element, freezes the whole set."""

from collections.abc import Iterator

from appsetctl.gotemplate.errors import TemplateError
from appsetctl.lint.rule import Finding, Rule, already_found
from appsetctl.lint.rules.missing_key_unchecked import checks_missing_keys
from appsetctl.lint.subject import Subject
from appsetctl.lint.texts import Text
from appsetctl.lint.vocabulary import never_supplied, vocabulary
from appsetctl.manifests.wording import dotted, near_name
from appsetctl.render.dialect import Dialect
from appsetctl.render.failures import template_failure


def check(subject: Subject) -> Iterator[Finding]:
    in_rendering = list(already_found(subject, RULE.id, series="elements"))
    yield from in_rendering
    told = {finding.location for finding in in_rendering}
    for finding in (*_unparsable(subject), *_missing_keys(subject)):
        if finding.location not in told:
            yield finding


def _unparsable(subject: Subject) -> Iterator[Finding]:
    options = tuple(subject.spec.get("goTemplateOptions", ()))
    trials = [(Text(("spec", "goTemplateOptions"), ""), options), *((text, ()) for text in subject.texts)]
    for text, given in trials:
        try:
            Dialect(subject.go_template, given, set()).compile(text.source)
        except TemplateError as cause:
            error = template_failure(cause, text.path, dict.fromkeys(vocabulary(subject).names))
            yield Finding(error.message, error.fix, subject.locate(*text.path, line=error.line_offset))


def _missing_keys(subject: Subject) -> Iterator[Finding]:
    for sketch in subject.sketches if checks_missing_keys(subject) else ():
        for text, name, known in never_supplied(subject, sketch):
            near = near_name(name, known.names)
            place = subject.written_at(sketch, text.path)
            yield Finding(
                f"{dotted(place)}: no generator supplies `{name}`, and missingkey=error makes that an error",
                f"Did you mean `{near}`?"
                if near
                else f"The parameters are: {', '.join(sorted(known.names))}.",
                subject.locate(*place, line=text.line_of(f".{name}")),
            )


RULE: Rule = Rule("template-error", "error", "A template does not parse, or fails when it runs.", check)
