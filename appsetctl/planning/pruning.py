"""App of apps: what a parent does with a child, a set or an Application, that it no longer delivers."""

from typing import Literal, NamedTuple

from appsetctl.model.application import RESOURCES_FINALIZER, Application
from appsetctl.model.application_set import ApplicationSet
from appsetctl.model.parameters import Json
from appsetctl.model.settings import ControllerSettings

Propagation = Literal["foreground", "background", "orphan"]


class Fate(NamedTuple):
    outcome: Literal["deleted", "kept", "rehomed"]  # Rehomed: another parent delivers it now.
    reason: str
    propagation: Propagation = "foreground"
    assumed: bool = False  # No parent is known.
    raced: bool = False  # It is not deleted, unless its old parent acts first.


ASSUMED = Fate("deleted", "no parent Application is known, so it is taken to be pruned", assumed=True)


def when_dropped(parent: Application, child: Json, *, source_is_missing: bool, leaves_nothing: bool) -> Fate:
    name = f"its parent {parent.name}"
    if source_is_missing:
        return Fate("kept", f"{name}, which has lost its source path and prunes nothing")
    setting = _option("Prune", child, parent)
    if setting == "false":
        return Fate("kept", f"Prune=false, under {name}")
    if setting == "confirm":
        return Fate("kept", f"Prune=confirm, under {name}, until a person confirms")
    if not parent.prunes_automatically:
        return Fate("kept", f"{name}, which does not prune until it is synced by hand with pruning")
    if leaves_nothing and not parent.spec["syncPolicy"]["automated"].get("allowEmpty"):
        return Fate("kept", f"{name}, which does not prune down to nothing without allowEmpty")
    for propagation in ("background", "orphan"):
        if f"PrunePropagationPolicy={propagation}" in parent.sync_options:
            return Fate("deleted", f"{name} prunes it", propagation)
    return Fate("deleted", f"{name} prunes it")


def when_parent_is_deleted(parent: Application, child: Json) -> Fate:
    name = f"its parent {parent.name}"
    if not parent.resources_finalizers:
        return Fate("kept", f"{name}, which is deleted without a resources finalizer")
    if (setting := _option("Delete", child, parent)) in ("false", "confirm"):
        return Fate("kept", f"Delete={setting}, although {name} is deleted")
    background = parent.resources_finalizers[0].endswith("/background")
    return Fate(
        "deleted", f"{name} is deleted with all that it holds", "background" if background else "foreground"
    )


def why_applications_survive(
    application_set: ApplicationSet, propagation: Propagation, settings: ControllerSettings
) -> str | None:
    """Of a deleted set. None: Kubernetes' garbage collector deletes them, whatever the policy."""
    policy, _ = settings.policy_for(application_set)
    strategy = application_set.spec.get("strategy", {})
    deletes_in_steps = settings.progressive_syncs and strategy.get("deletionOrder", "").lower() == "reverse"
    if propagation == "orphan" and not (deletes_in_steps and policy.deletes):
        return "PrunePropagationPolicy=orphan: it stays, without an owner"
    # In the foreground the controller races the collector, and Argo CD promises nothing.
    finalizers = application_set.manifest.get("metadata", {}).get("finalizers", ())
    if (
        propagation == "background"
        and not policy.deletes
        and (deletes_in_steps or RESOURCES_FINALIZER in finalizers)
    ):
        return f"the set's finalizer and policy {policy}: it stays, without an owner"
    return None


def _option(name: str, child: Json, parent: Application) -> str | None:
    """The child's annotation wins over the parent's sync options."""
    annotations = child.get("metadata", {}).get("annotations") or {}
    own = [
        option.strip() for option in str(annotations.get("argocd.argoproj.io/sync-options", "")).split(",")
    ]
    return next((o.partition("=")[2] for o in (*own, *parent.sync_options) if o.startswith(f"{name}=")), None)
