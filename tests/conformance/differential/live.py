"""Random Applications that exist already, and the rules that protect parts of them."""

import copy
import re
from typing import NamedTuple

from tests.conformance.differential.applications import FINALIZERS, REPOSITORY, RESOURCES_FINALIZER
from tests.conformance.differential.worlds import LOCAL_SERVER

UID = "00000000-0000-4000-8000-000000000000"
VALID_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
VALID_LABEL = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
HOOKS = ("pre-delete-finalizer.argocd.argoproj.io", "post-delete-finalizer.argocd.argoproj.io/cleanup")
LIVE_FINALIZERS = (*FINALIZERS, f"{RESOURCES_FINALIZER}/foreground", *HOOKS)
REMOVE = None
# Where a person edits, and what they may put there.
EDITS = {
    "/metadata/labels/team": ("hand", REMOVE),
    "/metadata/labels/added": ("hand", ""),
    "/metadata/annotations/dump0": ("hand", REMOVE),
    "/metadata/annotations/added": ("hand",),
    "/metadata/annotations/notified.notifications.argoproj.io": ("{}",),
    "/spec/destination/namespace": ("hand", REMOVE),
    "/spec/source/targetRevision": ("hotfix", "", REMOVE),
    "/spec/source/path": ("hand",),
    "/spec/source/helm": ({}, REMOVE),
    "/spec/source/helm/parameters": ([], [{"name": "image.tag", "value": "hand"}, {"name": "debug"}]),
    "/spec/source/helm/valuesObject/name": ("hand", 1.5, {"a": [1]}, REMOVE),
    "/spec/source/kustomize/images": (["web:2"], []),
    "/spec/source/directory/recurse": (True, False),
    "/spec/sources/0/targetRevision": ("hotfix", REMOVE),
    "/spec/sources/1/helm": ({}, {"releaseName": "hand"}),
    "/spec/syncPolicy": ({}, REMOVE),
    "/spec/syncPolicy/automated": ({}, {"prune": True}, {"enabled": False}, REMOVE),
    "/spec/syncPolicy/syncOptions": ([], ["Validate=false"]),
    "/spec/revisionHistoryLimit": (0, 5),
    "/status": ({"health": {"status": "Healthy"}},),
}
POINTERS = (*EDITS, "/spec/source", "/spec/sources", "/spec/sources/0", "/metadata/labels", "/spec/absent")
JQ_PATHS = (
    *(
        ".spec.source.targetRevision",
        ".spec.syncPolicy",
        ".spec.syncPolicy.automated.prune",
        ".spec.source.helm",
    ),
    *(".spec.sources[].targetRevision", ".spec.sources[0]", ".spec.sources[]?.helm", ".metadata.labels.team"),
    *('.metadata.annotations["dump0"]', ".spec.source.path, .spec.destination.namespace", ".spec.info[-1]"),
    '.spec.source.helm.parameters[] | select(.name == "image.tag")',
    '.spec.source.helm.parameters[]? | select(.name | test("^(image|debug)")).value',
    '.spec.sources[] | select(.repoURL | endswith(".git")) | .targetRevision',
    '.spec.source.kustomize.images[] | select(startswith("web"))',
    'select(.metadata.labels.team != "hand") | .spec.source.targetRevision',
    ".. | .targetRevision?",
    ".spec.source.helm.valuesObject.name",
    ".spec.syncPolicy.syncOptions[0:1]",
    ".metadata.finalizers",
)
LEFT_OVER = {
    "metadata": {"finalizers": [RESOURCES_FINALIZER]},
    "spec": {
        "project": "default",
        "source": {"repoURL": REPOSITORY},
        "destination": {"server": LOCAL_SERVER},
    },
}


class Past(NamedTuple):
    """What has happened to one Application."""

    edits: dict
    owners: list

    def applied_to(self, generated):
        live = copy.deepcopy(generated) | {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"}
        live["metadata"] |= {"namespace": "argocd", "ownerReferences": self.owners}
        for pointer, value in self.edits.items():
            _put(live, pointer.split("/")[1:], copy.deepcopy(value))
        return live


class History(NamedTuple):
    of_generated: list  # A Past for each of the first Applications, or None where one does not exist yet.
    of_left_over: list

    def applications(self, generated):
        storable = {each["metadata"]["name"]: each for each in generated if _is_storable(each)}
        left_over = [
            LEFT_OVER | {"metadata": LEFT_OVER["metadata"] | {"name": f"old-{index}"}}
            for index in range(len(self.of_left_over))
        ]
        pairs = [
            *zip(self.of_generated, storable.values(), strict=False),
            *zip(self.of_left_over, left_over, strict=True),
        ]
        return [past.applied_to(application) for past, application in pairs if past]


def history(choose, pointers):
    """`pointers` are where edits gather, so that ignore rules meet them."""
    if choose.chance(20):
        return History([], [])
    of_generated = [_past(choose, pointers) if choose.chance(85) else None for _ in range(4)]
    of_left_over = [_past(choose, []) for _ in range(choose.one(0, 1, 1, 2))]
    for past in of_left_over:
        if choose.chance(15):
            past.edits["/spec/destination"] = choose.one({"name": "gone"}, {}, {"name": "in-cluster"})
    return History(of_generated, of_left_over)


def ignore_rules(choose, pointers):
    def rule():
        own = [*choose.some(pointers), *choose.some(POINTERS, most=1)]
        expressions = choose.mostly(choose.some(JQ_PATHS, 1, 2), [".spec["], [".spec.project[0]"])
        chosen = choose.fields(65, jsonPointers=own, jqPathExpressions=expressions)
        return chosen | choose.fields(10, name=choose.one("app-dev", "app-f0", "other"))

    return [rule() for _ in range(choose.one(1, 1, 2))]


def preserved_fields(choose):
    labels, annotations = choose.some(("team", "added", "absent")), choose.some(("dump0", "added"))
    return choose.fields(70, labels=labels, annotations=annotations)


def _past(choose, pointers):
    edited = [*choose.some(pointers, most=2), *choose.some(EDITS, most=choose.one(0, 1, 3))]
    edits = {pointer: choose.one(*EDITS[pointer]) for pointer in edited}
    if choose.chance(25):
        edits["/metadata/finalizers"] = choose.some(LIVE_FINALIZERS)
    own = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "name": "demo", "uid": UID}
    controlling = own | {"controller": True}
    bystander = {"apiVersion": "v1", "kind": "ConfigMap", "name": "note", "uid": UID.replace("4", "5")}
    others = ([], [], [own], [bystander], [bystander, controlling], [controlling | {"name": "other"}])
    owners = choose.mostly([controlling], *others, percent=15)
    if owners == [own]:  # A recording does not show `controller`: give the adoption something else to change.
        edits["/spec/project"] = "hand"
    return Past(edits, owners)


def _is_storable(application):
    metadata = application["metadata"]
    labels = metadata.get("labels", {})
    return VALID_NAME.fullmatch(metadata.get("name", "")) and all(
        VALID_LABEL.fullmatch(text) for text in [*labels, *labels.values()]
    )


def _put(target, steps, value):
    """Makes the maps on the way, except a source: that needs more than one field."""
    *parents, last = steps
    for step in parents:
        if isinstance(target, list):
            target = target[int(step)] if int(step) < len(target) else None
        elif step in ("source", "sources") or value is REMOVE:
            target = target.get(step)
        else:
            target = target.setdefault(step, {})
        if target is None:
            return
    if value is REMOVE:
        target.pop(last, None)
    else:
        target[last] = value
