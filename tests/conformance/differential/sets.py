"""Hypothesis strategies for whole ApplicationSets with their worlds, and for the controller's settings."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.conformance.differential import live
from tests.conformance.differential.applications import Templates
from tests.conformance.differential.choices import Choices
from tests.conformance.differential.generators import Generators
from tests.conformance.differential.slips import with_slip
from tests.conformance.differential.worlds import World

POLICIES = ("sync", "create-only", "create-update", "create-delete")
ROLLING_STEP = {"matchExpressions": [{"key": "team", "operator": "In", "values": ["dev", "prod"]}]}


class Draft(NamedTuple):
    files: dict[str, str]  # Of a case, without the controller's settings and the live Applications.
    history: live.History


@st.composite
def application_sets(draw):
    choose = Choices(draw)
    world, go_template = World(choose), choose.chance(62)
    generators = Generators(choose, world, go_template)
    templates = Templates(choose, world, go_template, generators.tag)
    drawn = [generators.any() for _ in range(choose.one(1, 1, 1, 2))]
    for index, each in enumerate(drawn):
        if index or choose.chance(15):
            next(iter(each.entry.values()))["template"] = templates.override(f"own{index}", each)
    spec = {"goTemplate": go_template, "generators": [each.entry for each in drawn]}
    spec["template"] = templates.main(drawn[0])
    if choose.chance(25):
        spec["templatePatch"] = templates.patch(drawn[0])
    pointers = choose.some(live.EDITS, 1, 3)
    spec |= _options(choose, pointers)
    if choose.chance(20):
        spec = with_slip(choose, spec)
    metadata = {"name": "demo", "namespace": "argocd"}
    manifest = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": metadata}
    files = {"appset.yaml": choose.yaml(manifest | {"spec": spec})} | world.case_files()
    return Draft(files, live.history(choose, pointers))


@st.composite
def controller_settings(draw):
    """The data of `argocd-cmd-params-cm`."""
    choose = Choices(draw)
    options = {
        "policy": (25, choose.one(*POLICIES, "")),
        "enable.policy.override": (30, choose.one("true", "false")),
        "enable.new.git.file.globbing": (50, "true"),
        "enable.progressive.syncs": (20, "true"),
        "global.preserved.labels": (15, "added, team"),
        "global.preserved.annotations": (15, "added"),
    }
    settings = {
        f"applicationsetcontroller.{key}": value
        for key, (percent, value) in options.items()
        if choose.chance(percent)
    }
    return settings | choose.fields(15, **{"reposerver.include.hidden.directories": "true"})


def _options(choose, pointers):
    policy = choose.fields(60, applicationsSync=choose.one(*POLICIES))
    policy |= choose.fields(40, preserveResourcesOnDeletion=choose.one(True, True, False))
    missing_key = choose.one("error", "zero", "invalid", "default")
    rolling = {
        "type": "RollingSync",
        "rollingSync": {"steps": choose.one([ROLLING_STEP], [ROLLING_STEP], [])},
    }
    return (
        choose.fields(40, syncPolicy=policy, ignoreApplicationDifferences=live.ignore_rules(choose, pointers))
        | choose.fields(25, preservedFields=live.preserved_fields(choose))
        | choose.fields(15, goTemplateOptions=[f"missingkey={missing_key}"], strategy=rolling)
    )
