"""App of apps: the fate of each set and plain Application that a change takes from its parent."""

from collections.abc import Sequence
from typing import NamedTuple

from appsetctl.engine.commits.delivery import Delivery, delivery_of, may_redirect
from appsetctl.engine.commits.pairing import Pair, carrier
from appsetctl.engine.commits.sides import Sides
from appsetctl.model.application import Application
from appsetctl.planning.pruning import ASSUMED, Fate, when_dropped, when_parent_is_deleted


class Parent(NamedTuple):
    """Any Application, before the change and after it. `pair` is its manifest, if it is a plain one."""

    before: Application | None
    after: Application | None
    pair: Pair | None = None


class Family:
    def __init__(self, sides: Sides, children: Sequence[Pair]) -> None:
        self._sides = sides
        self.children = [child for child in children if child.before and child.before.path is not None]
        changed = sides.span.changed
        files = {child.before.path or "" for child in self.children if child.before}
        self.any_child_may_move = (
            any(child.after is None for child in self.children)
            or not files.isdisjoint(changed)
            or any(may_redirect(changed, files, side.tree) for side in (sides.base, sides.head))
        )
        self._deliveries: dict[tuple[str, bool], Delivery] = {}

    def fates(self, parents: Sequence[Parent]) -> dict[Pair, Fate]:
        """A child that its parents go on delivering has no entry."""
        by_carrier: dict[str, list[Parent]] = {
            carrier(child.before): [] for child in self.children if child.before
        }
        for parent in self.suspects(parents):
            if parent.before is not None:
                for name in self.delivery(parent.before, at_head=False).carriers & by_carrier.keys():
                    by_carrier[name].append(parent)
        fates = {}
        for child in self.children:
            assert child.before is not None
            if fate := self._fate(child, by_carrier[carrier(child.before)], parents):
                fates[child] = fate
        return fates

    def suspects(self, parents: Sequence[Parent]) -> list[Parent]:
        """Those that may deliver other children after the change. Reading every source would be slow."""
        return [p for p in parents if self.children and (self.any_child_may_move or p.after is not p.before)]

    def shared_parent(self, parents: Sequence[Parent], child: Pair, other: Pair) -> str | None:
        """The name of one that applies both as they are written. A build could rename either."""
        files = {carrier(child.latest), carrier(other.latest)}
        living = (parent.after for parent in parents if parent.after)
        return next((p.name for p in living if files <= self.delivery(p, at_head=True).as_written), None)

    def _fate(self, child: Pair, own_parents: list[Parent], parents: Sequence[Parent]) -> Fate | None:
        if not own_parents:
            return None if child.after else ASSUMED
        verdicts = [self._verdict(child, parent) for parent in own_parents]
        if None in verdicts:
            return None
        fate = max(filter(None, verdicts), key=lambda fate: (fate.outcome == "deleted", fate.raced))
        if any(self._delivers(parent.after, child) for parent in parents):
            is_at_risk = fate.outcome == "deleted" or (fate.raced and fate.outcome == "rehomed")
            return fate._replace(outcome="rehomed", raced=True) if is_at_risk else None
        return fate

    def _verdict(self, child: Pair, parent: Parent) -> Fate | None:
        before, after = parent.before, parent.after
        assert before is not None and child.before is not None
        early = self._dropped(child, before)  # The parent may see the new tree before its own change.
        if after is None and parent.pair is child:
            return early
        if after is None:
            fate: Fate | None = when_parent_is_deleted(before, child.before.document.data)
        elif (
            child.after and after.sources != before.sources and self.delivery(after, at_head=True).is_partial
        ):
            fate = None  # It now reads a source that is not at hand, and may well find its child there.
        else:
            fate = self._dropped(child, after)
        if early is None or early.outcome != "deleted" or (fate and fate.outcome == "deleted"):
            return fate
        return (fate or early._replace(outcome="rehomed"))._replace(raced=True, propagation=early.propagation)

    def _dropped(self, child: Pair, parent: Application) -> Fate | None:
        assert child.before is not None
        delivery = self.delivery(parent, at_head=True)
        if child.after and (delivery.is_broken or self._delivers(parent, child)):
            return None
        return when_dropped(
            parent,
            child.before.document.data,
            source_is_missing=delivery.source_is_missing,
            leaves_nothing=delivery.is_empty,
        )

    def _delivers(self, parent: Application | None, child: Pair) -> bool:
        if parent is None or child.after is None:
            return False
        return carrier(child.after) in self.delivery(parent, at_head=True).carriers

    def delivery(self, parent: Application, *, at_head: bool) -> Delivery:
        key = repr(parent.sources), at_head
        if key not in self._deliveries:
            tree = self._sides.head.tree if at_head else self._sides.base.tree
            self._deliveries[key] = delivery_of(self._sides, parent, tree)
        return self._deliveries[key]
