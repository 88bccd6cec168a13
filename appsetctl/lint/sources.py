"""The sources of a set's Applications."""

from collections.abc import Iterator

from appsetctl.lint.partials import everything_known
from appsetctl.lint.subject import Subject
from appsetctl.model.application import Application
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath


def certain_sources(subject: Subject, *fields: str) -> Iterator[tuple[Application, KeyPath, Json]]:
    """Each source in which these fields are final, with its place in its Application."""
    for application in everything_known(subject):
        for index, source in enumerate(application.sources):
            place: KeyPath = (
                ("spec", "sources", index) if application.spec.get("sources") else ("spec", "source")
            )
            if all(subject.is_certain(application, *place, field) for field in fields):
                yield application, place, source
