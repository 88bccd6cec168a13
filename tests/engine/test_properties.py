import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from appsetctl.model.policy import Policy
from tests.support.cli import run
from tests.support.gitops import FINALIZER, Planned, appset, as_text, elements

names = st.lists(st.sampled_from(["a", "b", "c", "d", "e"]), unique=True)
maps = st.dictionaries(st.sampled_from(["team", "tier", "example.com/x"]), st.sampled_from(["", "1", "yes"]))
optional = st.fixed_dictionaries
templates = optional(
    {
        "metadata": optional(
            {}, optional={"labels": maps, "annotations": maps, "finalizers": st.just([FINALIZER])}
        ),
        "spec": optional(
            {},
            optional={
                "syncPolicy": st.sampled_from([{}, {"automated": {}}, {"automated": {"prune": False}}]),
                "source": st.sampled_from(
                    [{"helm": {}}, {"path": "x"}, {"helm": {"valuesObject": {"n": 1}}}]
                ),
                "revisionHistoryLimit": st.integers(0, 1),
            },
        ),
    }
)
extras = optional(
    {},
    optional={
        "preservedFields": st.just({"labels": ["team"]}),
        "syncPolicy": st.just({"preserveResourcesOnDeletion": True}),
        "ignoreApplicationDifferences": st.sampled_from(
            [[{"jsonPointers": ["/spec/syncPolicy"]}], [{"jqPathExpressions": [".metadata.labels.tier"]}]]
        ),
    },
)
sets = st.builds(lambda n, t, e: appset(generator=elements(*n), template=t, **e), names, templates, extras)
quick = settings(max_examples=30)


def plan(manifests, live, *options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "live.json").write_text(json.dumps(live))
        for index, manifest in enumerate(manifests):
            Path(folder, f"{index}.yaml").write_text(as_text(manifest))
        return Planned(run("diff", "--current", "live.json", "-o", "json", *options, cwd=folder))


def applied(manifest, live):
    by_name = {application["metadata"]["name"]: application for application in live}
    by_name |= {change["name"]: change["after"] for change in plan([manifest], live).json["changes"]}
    return list(filter(None, by_name.values()))


@quick
@given(sets, sets)
def test_plan_against_its_own_result_is_empty(before, after):
    assert plan([after], applied(after, applied(before, []))).changes == []


@quick
@given(sets, sets)
def test_each_policy_does_a_part_of_what_sync_does(before, after):
    live = applied(before, [])
    everything = plan([after], live, "--policy", "sync")
    for policy in Policy:
        part = plan([after], live, "--policy", policy)
        assert sorted(part.changes + part.withheld) == everything.changes
        assert part.json["summary"].items() >= {
            (action, everything.json["policies"][policy][action]) for action in ("create", "update", "delete")
        }


@quick
@given(st.lists(names, min_size=2, max_size=3), names, st.randoms())
def test_order_of_files_changes_nothing(members, earlier, random):
    manifests = [appset(f"set-{index}", elements(*each)) for index, each in enumerate(members)]
    live = applied(appset("set-1", elements(*earlier)), [])
    shuffled = plan(random.sample(manifests, len(manifests)), random.sample(live, len(live)))

    def outcome(planned):
        return planned.exit_code, [
            (c["action"], c["name"], c["applicationSet"]) for c in planned.json["changes"]
        ]

    assert outcome(shuffled) == outcome(plan(manifests, live))
