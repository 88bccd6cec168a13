"""The two things that Argo CD is asked: what a set generates, and what the controller then does."""

import copy
import re
import time

from tests.conformance.casefile import essence, in_order
from tests.conformance.recorder import api, cluster, forge
from tests.conformance.recorder.processes import LabError, log_of, log_size, wait_for
from tests.conformance.recorder.servers import CONTROLLER

PROJECT_NOTE = "lab/project"
STEADY_LOOKS = 3


class ControllerPanic(LabError):
    """The controller panics at every reconcile, and reports nothing on the set."""


def redirect(generators, root):
    """Points the generators at the clones under `root`, and at the lab's forge."""
    for generator in filter(None, generators):
        if "repoURL" in (generator.get("git") or {}):
            generator["git"]["repoURL"] = f"file://{root}/{generator['git']['repoURL']}"
        for kind in ("pullRequest", "scmProvider"):
            for provider in set(forge.PROVIDERS) & set(generator.get(kind) or {}):
                generator[kind][provider]["api"] = f"{forge.URL}/{provider}/"
                for credential in ("tokenRef", "appSecretName"):
                    generator[kind][provider].pop(credential, None)
        for kind in ("matrix", "merge"):
            redirect((generator.get(kind) or {}).get("generators") or [], root)


def generate(appset, projects):
    """The API takes only a project that exists, so any other travels in an annotation."""
    appset = copy.deepcopy(appset)
    template = appset["spec"]["template"]
    if template["spec"]["project"] not in projects:
        template["metadata"].setdefault("annotations", {})[PROJECT_NOTE] = template["spec"]["project"]
        template["spec"]["project"] = "default"
    reply = api.call(api.ARGOCD, "POST", "/api/v1/applicationsets/generate", {"applicationSet": appset})
    if not reply.ok:
        message = (reply.json.get("message") or reply.json["error"]).split("\ntime=")[0]
        return {"error": message.removeprefix("unable to generate Applications of ApplicationSet: ").strip()}
    applications = reply.json.get("applications") or []
    for application in applications:
        project = application["metadata"].get("annotations", {}).pop(PROJECT_NOTE, None)
        if project is not None and application["spec"]["project"] == "default":
            application["spec"]["project"] = project
    return {"applications": in_order(map(essence, applications))}


def reconcile(appset):
    """Creates the ApplicationSet, and waits until the controller is done. Returns its error, if any."""
    logged = log_size(CONTROLLER)
    path, looks = cluster.create(appset), []

    def conditions():
        return api.kubernetes("GET", path).json.get("status", {}).get("conditions", [])

    def is_settled():
        time.sleep(0.1)
        if panic := re.search(r"Recovered from panic: (.*?)\\n", log_of(CONTROLLER, logged)):
            raise ControllerPanic(f"the controller panics: {panic[1]}")
        looks.append(cluster.applications() if cluster.controller_is_idle() and conditions() else None)
        return looks[-1] is not None and looks[-STEADY_LOOKS:] == [looks[-1]] * STEADY_LOOKS

    wait_for("the controller to settle (does it loop?)", is_settled, seconds=20)
    errors = (c["message"] for c in conditions() if c["type"] == "ErrorOccurred" and c["status"] == "True")
    return next(errors, None)


def changes(before, after, generated):
    """What happened between two results of `cluster.applications`."""
    live = {key: app for key, app in after.items() if "deletionTimestamp" not in app["metadata"]}
    created = [key for key in live if key not in before]
    updated = [key for key in live if key in before and _state(live[key]) != _state(before[key])]
    written = [essence(live[key]) for key in created + updated]
    return {
        "create": [name for _, name in created],
        "update": [name for _, name in updated],
        "delete": [
            {"name": key[1], "cascade": _cascades(after.get(key))} for key in before if key not in live
        ],
        "unlikeGenerated": [application for application in written if application not in generated],
    }


def _state(application):
    owners = [(owner["kind"], owner["name"]) for owner in application["metadata"].get("ownerReferences", [])]
    return essence(application), owners


def _cascades(deleted):
    """An Application with a finalizer stays in the lab, where nothing would remove the finalizer."""
    finalizers = deleted["metadata"].get("finalizers", []) if deleted else []
    return any(finalizer.startswith("resources-finalizer.") for finalizer in finalizers)
