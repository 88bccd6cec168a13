"""What a tried case holds, so that a run can say what it covered."""

import re

# A key of the ApplicationSet, and the feature that it shows.
FEATURES = {
    "elements": "generator: list",
    "clusters": "generator: clusters",
    "directories": "generator: git directories",
    "files": "generator: git files",
    "matrix": "generator: matrix",
    "merge": "generator: merge",
    "pullRequest": "generator: pullRequest",
    "scmProvider": "generator: scmProvider",
    "clusterDecisionResource": "generator: clusterDecisionResource",
    **{
        key: f"uses {key}"
        for key in ("selector", "templatePatch", "preservedFields", "jsonPointers", "jqPathExpressions")
    },
}


def traits(case):
    answer = case.expected
    if case.is_of_templates:
        return ["an error" if "error" in answer["templates"][0] else "an output"]
    text = case.files["appset.yaml"]
    keys = set(re.findall(r"(\w+):", text))
    found = [feature for key, feature in FEATURES.items() if key in keys]
    found.append("dialect: Go" if "goTemplate: true" in text else "dialect: legacy")
    if "PluginOutput" in case.files.get("fixtures/world.yaml", ""):
        found.append("generator: plugin")
    if "files" in keys and "globbing" in case.files.get("fixtures/settings.yaml", ""):
        found.append("generator: git files, with the new globbing")
    if "current/live.yaml" in case.files:
        found.append("has live Applications")
    reconciled = answer.get("reconcile", {})
    found += [f"reconcile: {key}" for key in ("create", "update", "delete", "error") if key in reconciled]
    return [*found, f"generate: {_generation(answer)}"]


def _generation(answer):
    if "refused" in answer:
        return "refused"
    if "error" in answer["generate"]:
        return "an error"
    return "Applications" if answer["generate"]["applications"] else "nothing"
