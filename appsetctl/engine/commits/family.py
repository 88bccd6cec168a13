"""App of apps: the fate of each set and plain Application that a change takes from its parent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from appsetctl.engine.commits.delivery import Delivery, delivery_of, may_redirect
from appsetctl.engine.commits.pairing import Pair, carrier
from appsetctl.engine.commits.sides import Sides
from appsetctl.model.application import Application
from appsetctl.model.problem import Problem
from appsetctl.planning.pruning import ASSUMED, Fate, when_dropped, when_parent_is_deleted


class Parent(NamedTuple):
    """Any Application, before the change and after it. `pair` is its manifest, if it is a plain one."""

    before: Application | None
    after: Application | None
    pair: Pair | None = None


class Family:
    def __init__(self, sides: Sides, children: Sequence[Pair]) -> None:
        self._sides = sides
        self._children = [child for child in children if child.before and child.before.path is not None]
        changed = sides.span.changed
        self._any_child_may_leave = any(
            child.after is None or (child.before and child.before.path in changed) for child in self._children
        ) or any(may_redirect(path, sides.base.tree, sides.head.tree) for path in changed)
        self._deliveries: dict[tuple[str, bool], Delivery] = {}

    def fates(self, parents: Sequence[Parent]) -> dict[Pair, Fate]:
        """A child that its parents go on delivering has no entry."""
        if not self._children:
            return {}
        suspects = [p for p in parents if p.before and (self._any_child_may_leave or p.after is not p.before)]
        by_carrier: dict[str, list[Parent]] = {
            carrier(child.before): [] for child in self._children if child.before
        }
        for parent in suspects:
            assert parent.before is not None
            for name in self._delivery(parent.before, at_head=False).carriers & by_carrier.keys():
                by_carrier[name].append(parent)
        fates = {}
        for child in self._children:
            assert child.before is not None
            if fate := self._fate(child, by_carrier[carrier(child.before)], parents):
                fates[child] = fate
        return fates

    def shared_parent(self, parents: Sequence[Parent], child: Pair, other: Pair) -> str | None:
        """The name of one that applies both as they are written. A build could rename either."""
        files = {carrier(child.latest), carrier(other.latest)}
        living = (parent.after for parent in parents if parent.after)
        return next((p.name for p in living if files <= self._delivery(p, at_head=True).as_written), None)

    def redirected(self, parents: Sequence[Parent]) -> Iterator[Problem]:
        """Parents that turn to another revision or repository, whose manifests are not planned."""
        held = {carrier(child.latest) for child in self._children}
        for before, after, pair in parents:
            if not (before and after) or after is before or _places(before) == _places(after):
                continue
            if not self._delivery(after, at_head=True).is_partial:
                continue
            target = {"targetRevision": self._sides.project.options.target_branch or ""}
            at_target = Application({"spec": {"sources": [source | target for source in before.sources]}})
            if held & self._delivery(at_target, at_head=False).carriers:
                yield Problem(
                    "warning",
                    "parent-redirected",
                    f"{after.name} delivers sets or Applications, and now takes them from another revision "
                    "or repository: what it changes and prunes is not in this plan",
                    pair.latest.document.locate(("spec",)) if pair else None,
                    "For two revisions of this repository, plan with --base OLD --head NEW.",
                )

    def _fate(self, child: Pair, own_parents: list[Parent], parents: Sequence[Parent]) -> Fate | None:
        if not own_parents:
            return None if child.after else ASSUMED
        verdicts = [self._verdict(child, parent) for parent in own_parents]
        if None in verdicts:
            return None
        fate = max(filter(None, verdicts), key=lambda fate: (fate.outcome == "deleted", fate.raced))
        if any(self._delivers(parent.after, child) for parent in parents):
            return fate._replace(outcome="rehomed", raced=True) if fate.outcome == "deleted" else None
        return fate

    def _verdict(self, child: Pair, parent: Parent) -> Fate | None:
        assert parent.before is not None and child.before is not None
        manifest = child.before.document.data
        living = parent.after or parent.before
        delivery = self._delivery(living, at_head=True)
        dropped = None
        # A parent that now reads a source that is not at hand may well find its child there.
        moved_away = delivery.is_partial and living.sources != parent.before.sources
        if not (child.after and (moved_away or delivery.is_broken or self._delivers(living, child))):
            dropped = when_dropped(
                living,
                manifest,
                source_is_missing=delivery.source_is_missing,
                leaves_nothing=delivery.is_empty,
            )
        if parent.after is not None or parent.pair is child:
            return dropped
        fate = when_parent_is_deleted(parent.before, manifest)
        if fate.outcome == "kept" and dropped and dropped.outcome == "deleted":
            return fate._replace(raced=True, propagation=dropped.propagation)
        return fate

    def _delivers(self, parent: Application | None, child: Pair) -> bool:
        if parent is None or child.after is None:
            return False
        return carrier(child.after) in self._delivery(parent, at_head=True).carriers

    def _delivery(self, parent: Application, *, at_head: bool) -> Delivery:
        key = repr(parent.sources), at_head
        if key not in self._deliveries:
            tree = self._sides.head.tree if at_head else self._sides.base.tree
            self._deliveries[key] = delivery_of(self._sides, parent, tree)
        return self._deliveries[key]


def _places(application: Application) -> list[tuple[str, str]]:
    return [(source.get("repoURL", ""), source.get("targetRevision", "")) for source in application.sources]
