"""Kubernetes refuses an Application with an invalid name or label, and that failure holds back every delete."""

from collections.abc import Iterator

from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.subject import Subject
from appsetctl.lint.texts import actions, inside, strings_in
from appsetctl.manifests.metadata_rules import metadata_faults
from appsetctl.model.application import Application
from appsetctl.planning.validation import refusals


def check(subject: Subject) -> Iterator[Finding]:
    for application in subject.applications:
        for problem in refusals(subject.application_set, application):
            yield Finding.of(problem, series="refused")
    for sketch in subject.sketches:
        for place, fault in metadata_faults(sketch.metadata):
            if "{{" not in str(place) and subject.is_certain(sketch, "metadata", *place):
                location = subject.locate_field(sketch, "metadata", *place)
                yield Finding(
                    f"Kubernetes will refuse each Application: {fault}", "Change it to fit.", location
                )
        yield from _raw_branches(subject, sketch)


def _raw_branches(subject: Subject, sketch: Application) -> Iterator[Finding]:
    """Without the pull requests at hand: sooner or later one has a slash in its branch."""
    nodes = [node for node in subject.nodes if node.path[: len(sketch.generator)] == sketch.generator]
    if not any(node.kind == "pullRequest" and "branchMatch" not in str(node.spec) for node in nodes):
        return
    for text in strings_in({key: sketch.metadata.get(key) for key in ("name", "labels")}, ("metadata",)):
        if (".branch" if subject.go_template else "branch") in map(inside, actions(text.source)):
            yield Finding(
                "a branch such as feature/cart makes this invalid, and that holds back every delete",
                "Use `branch_slug`.",
                subject.locate_field(sketch, *text.path),
                "warning",
            )


RULE = Rule("invalid-metadata", "error", "Kubernetes refuses an Application's name or labels.", check)
