"""A fleet as `kubectl get applications -o yaml` prints it, one commit ago."""

import copy
import json
import random
import time
import uuid
from collections.abc import Iterator
from typing import Any

from benchmarks.fleet import Fleet, Json
from benchmarks.measuring import Work, expect

API_VERSION = "argoproj.io/v1alpha1"
DEPLOYMENTS_REMEMBERED = 3
WORKLOAD = (("", "ConfigMap"), ("", "Service"), ("", "ServiceAccount"), ("apps", "Deployment"))


def diff_against_dump(fleet: Fleet, appsetctl: list[str]) -> Work:
    """The plan must have one create, one update and one delete."""
    created, updated, *unchanged = fleet.applications
    outdated, retired = copy.deepcopy(updated), copy.deepcopy(updated)
    outdated["spec"]["source"]["targetRevision"] = "previous"
    retired["metadata"]["name"], retired["spec"]["source"]["path"] = "retired", "services/retired"
    chance = random.Random(0)
    with (fleet.folder / "dump.yaml").open("w") as dump:
        dump.write("apiVersion: v1\nitems:\n")
        for application in [outdated, retired, *unchanged]:
            dump.writelines(_lines([_live(application, chance)], ""))
        dump.write('kind: List\nmetadata:\n  resourceVersion: ""\n')

    def check(output: str) -> None:
        plan = json.loads(output)
        wanted = {"create": created, "update": updated, "delete": retired}
        changes = sorted((change["action"], change["name"]) for change in plan["changes"])
        expect(
            "changes", changes, sorted((action, app["metadata"]["name"]) for action, app in wanted.items())
        )
        expect("unchanged", plan["summary"]["unchanged"], len(unchanged))

    return Work(
        [*appsetctl, "diff", *fleet.arguments, "--current=dump.yaml"], fleet.folder, check, exit_code=1
    )


def _live(application: Json, chance: random.Random) -> Json:
    """Times, revisions and ids differ between Applications, so that no cache of lines is flattered."""
    owner = {
        "apiVersion": API_VERSION,
        "kind": "ApplicationSet",
        "name": "fleet",
        "uid": str(uuid.UUID(int=1)),
    }
    metadata = application["metadata"] | {
        "ownerReferences": [owner | {"blockOwnerDeletion": True, "controller": True}]
    }
    status = _status(application["spec"], chance)
    written = {
        "argocd-applicationset-controller": {"metadata": metadata, "spec": application["spec"]},
        "argocd-application-controller": {"status": status},
    }
    managed = [
        {"apiVersion": API_VERSION, "fieldsType": "FieldsV1", "fieldsV1": _field_set(fields)}
        | {"manager": manager, "operation": "Update", "time": _moment(chance)}
        for manager, fields in written.items()
    ]
    assigned = {
        "namespace": "argocd",
        "uid": str(uuid.UUID(int=chance.getrandbits(128))),
        "creationTimestamp": _moment(chance),
        "generation": chance.randrange(1, 10**5),
        "resourceVersion": str(chance.randrange(10**9)),
        "managedFields": managed,
    }
    parts = {"metadata": metadata | assigned, "spec": application["spec"], "status": status}
    return {"apiVersion": API_VERSION, "kind": "Application", **parts}


def _status(spec: Json, chance: random.Random) -> Json:
    source, name = spec["source"], spec["source"]["helm"]["releaseName"]
    revisions = [f"{chance.getrandbits(160):040x}" for _ in range(DEPLOYMENTS_REMEMBERED)]
    place = {"name": name, "namespace": spec["destination"]["namespace"], "version": "v1", "status": "Synced"}
    resources = [place | {"kind": kind} | ({"group": group} if group else {}) for group, kind in WORKLOAD]
    applied = {"hookPhase": "Running", "syncPhase": "Sync"}
    history = [
        {"id": number, "revision": revision, "source": source, "initiatedBy": {"automated": True}}
        | {"deployStartedAt": _moment(chance), "deployedAt": _moment(chance)}
        for number, revision in enumerate(revisions)
    ]
    return {
        "controllerNamespace": "argocd",
        "health": {"status": "Healthy", "lastTransitionTime": _moment(chance)},
        "history": history,
        "operationState": {
            "message": "successfully synced (all tasks run)",
            "operation": {"retry": {"limit": 5}, "sync": {"prune": True, "revision": revisions[-1]}},
            "phase": "Succeeded",
            "startedAt": _moment(chance),
            "finishedAt": _moment(chance),
            "syncResult": {
                "resources": [r | applied | {"message": f"{r['kind']}/{name} configured"} for r in resources],
                "revision": revisions[-1],
                "source": source,
            },
        },
        "reconciledAt": _moment(chance),
        "resources": resources,
        "sourceType": "Helm",
        "summary": {"images": [f"registry.example.com/{name}:{revisions[-1][:7]}"]},
        "sync": {
            "comparedTo": {"destination": spec["destination"], "source": source},
            "revision": revisions[-1],
            "status": "Synced",
        },
    }


def _field_set(value: Any) -> Json:
    if not isinstance(value, dict):
        return {}
    return {".": {}} | {f"f:{key}": _field_set(item) for key, item in value.items()}


def _moment(chance: random.Random) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_735_689_600 + chance.randrange(10**7)))


def _lines(value: Any, margin: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in sorted(value.items()):
            if item and isinstance(item, dict | list):
                yield f"{margin}{key}:\n"
                yield from _lines(item, margin + "  " * isinstance(item, dict))
            else:
                yield f"{margin}{key}: {_scalar(item)}\n"
    elif isinstance(value, list):
        for item in value:
            first, *rest = _lines(item, margin + "  ")
            yield from (f"{margin}- {first.lstrip()}", *rest)
    else:
        yield f"{margin}{_scalar(value)}\n"


def _scalar(value: Any) -> str:
    is_plain = isinstance(value, str) and not value.isdigit() and not value.endswith("Z")
    return value if is_plain else json.dumps(value)
