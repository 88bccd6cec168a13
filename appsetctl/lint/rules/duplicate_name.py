"""Of one set's namesakes none is written. Between two sets, the first to create the Application keeps it."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from appsetctl.lint.rule import Finding, Rule
from appsetctl.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    yield from (
        Finding.of(problem, series="within") for problem in subject.skipped if problem.code == RULE.id
    )
    for peer in subject.peers:
        if peer is subject:
            return  # The later of two sets tells it.
        shared = subject.by_name.keys() & peer.by_name.keys()
        if shared and _share_an_instance(subject, peer):
            other = peer.application_set
            for name in sorted(name for name in shared if name and "{{" not in name):
                yield Finding(
                    f"the set {other.name} also generates {name}: the first to create it keeps it, "
                    "and the other fails and deletes nothing",
                    f"Give it another name here or in {other.file}. If the sets belong to different Argo CD "
                    "instances, lint each instance by itself.",
                    subject.locate_field(subject.by_name[name], "metadata", "name"),
                    "error" if _folder(subject) == _folder(peer) else "warning",
                    series=other.name,
                )


def _share_an_instance(one: Subject, other: Subject) -> bool:
    """Two sets of one name show that a repository feeds several: then only neighbours are taken to meet."""
    ours, theirs = one.application_set, other.application_set
    if ours.namespace != theirs.namespace or ours.name == theirs.name:
        return False
    copies = Counter((peer.application_set.namespace, peer.application_set.name) for peer in one.peers)
    return _folder(one) == _folder(other) or max(copies.values()) == 1


def _folder(subject: Subject) -> str:
    file = subject.document.file
    return file if " (built" in file else posixpath.dirname(file)


RULE: Rule = Rule(
    "duplicate-name", "error", "Two Applications get one name, in one set or across sets.", check
)
