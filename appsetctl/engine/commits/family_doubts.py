"""Changes to a parent whose effect on its children git cannot tell."""

from collections.abc import Iterator, Sequence

from appsetctl.engine.commits.family import Family, Parent
from appsetctl.engine.commits.pairing import carrier
from appsetctl.engine.commits.sides import Sides
from appsetctl.model.application import Application
from appsetctl.model.problem import Problem

_EXPORT_FIX = "Give the live Applications with --current."
_NAMES_SHOWN = 5


def family_doubts(
    sides: Sides, family: Family, parents: Sequence[Parent], *, has_export: bool
) -> list[Problem]:
    suspects = family.suspects(parents)
    doubts = [problem for parent in suspects for problem in _redirected(sides, family, parent)]
    if not has_export:
        doubts += [problem for parent in suspects for problem in _starts_pruning(family, parent)]
        doubts += _newly_delivered(family, parents, suspects)
    return doubts


def _redirected(sides: Sides, family: Family, parent: Parent) -> Iterator[Problem]:
    before, after = parent.before, parent.after
    if not (before and after) or _places(before) == _places(after):
        return
    target = {"targetRevision": sides.project.options.target_branch or ""}
    at_target = Application({"spec": {"sources": [source | target for source in before.sources]}})
    if family.delivery(after, at_head=True).is_partial and _has_children(family, at_target):
        message = (
            f"{after.name} delivers sets or Applications, and now takes them from another revision "
            "or repository: what it changes and prunes is not in this plan"
        )
        fix = "For two revisions of this repository, plan with --base OLD --head NEW."
        yield _warning("parent-redirected", message, parent, fix)


def _starts_pruning(family: Family, parent: Parent) -> Iterator[Problem]:
    before, after = parent.before, parent.after
    gains = before and after and after.prunes_automatically and not before.prunes_automatically
    if before and gains and _has_children(family, before):
        message = (
            f"{before.name} starts to prune: every set and Application that left its source earlier "
            "is deleted too, and git cannot tell which those are"
        )
        yield _warning("gains-delete", message, parent, "See in Argo CD what it would prune, before merging.")


def _newly_delivered(family: Family, parents: Sequence[Parent], suspects: list[Parent]) -> Iterator[Problem]:
    """A manifest that no parent delivered was applied by hand, or was parked and comes to life now."""
    staying = [(carrier(c.before), c.after) for c in family.children if c.before and c.after]
    old_parents = [parent.before for parent in parents if parent.before]
    for parent in suspects:
        if parent.after is None or parent.before is None:
            continue
        if not family.any_child_may_move and parent.after.sources == parent.before.sources:
            continue
        was, now = family.delivery(parent.before, at_head=False), family.delivery(parent.after, at_head=True)
        if was.carriers == now.carriers:
            continue
        names = sorted(
            found.document.name
            for old, found in staying
            if carrier(found) in now.carriers
            and old not in was.carriers
            and not any(old in family.delivery(p, at_head=False).carriers for p in old_parents)
        )
        if names:
            listed = ", ".join(names[:_NAMES_SHOWN]) + (" and more" if names[_NAMES_SHOWN:] else "")
            message = (
                f"{parent.after.name} starts to deliver {listed}, which this plan takes to be running "
                "already: what is not will be created"
            )
            yield _warning("newly-delivered", message, parent, _EXPORT_FIX)


def _has_children(family: Family, parent: Application) -> bool:
    carriers = family.delivery(parent, at_head=False).carriers
    return any(child.before and carrier(child.before) in carriers for child in family.children)


def _places(application: Application) -> list[tuple[str, str]]:
    return [(source.get("repoURL", ""), source.get("targetRevision", "")) for source in application.sources]


def _warning(code: str, message: str, parent: Parent, fix: str) -> Problem:
    location = parent.pair.latest.document.locate(("spec",)) if parent.pair else None
    return Problem("warning", code, message, location, fix)
