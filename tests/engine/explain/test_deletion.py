import pytest

from tests.support.gitops import FINALIZER, apps, appset

PRESERVE = {"preserveResourcesOnDeletion": True}
KEEP = {"applicationsSync": "create-update"}
FINALIZED = {"metadata": {"finalizers": [FINALIZER]}}
SPARING = {"spec": {"syncPolicy": {"syncOptions": ["Delete=false"]}}}


@pytest.mark.parametrize(
    ("spec", "flags", "planned", "said"),
    [
        ({}, [], "destroy", "policy sync: Argo CD's default, unless the controller has a policy"),
        ({"syncPolicy": PRESERVE}, [], "delete", "preserveResourcesOnDeletion is set"),
        (
            {"syncPolicy": PRESERVE, "template": FINALIZED},
            [],
            "destroy",
            "defeats preserveResourcesOnDeletion",
        ),
        (
            {"template": {"metadata": {"finalizers": ["a.b/c"]}}},
            [],
            "delete",
            "the template does not list it",
        ),
        ({"template": SPARING}, [], "delete", "Delete=false spares the workloads"),
        ({"syncPolicy": KEEP}, [], None, "create-update: the set's applicationsSync, unless the controller"),
        (
            {"syncPolicy": KEEP},
            ["--policy", "sync"],
            "destroy",
            "create-update is ignored, since overriding is off",
        ),
        ({"syncPolicy": KEEP}, ["--policy", "sync", "--enable-policy-override"], None, "applicationsSync\n"),
        (
            {},
            ["--policy", "create-only"],
            None,
            "if the set is deleted, whatever the policy: the Application is",
        ),
    ],
)
def test_cost_is_what_diff_plans(explain, repo, spec, flags, planned, said):
    run = explain(appset(**spec), apps("a", "b"))
    deletion = run("a", *flags, "-o", "json").json["applications"][0]["deletion"]
    assert said in run("a", *flags).stdout
    told = None if deletion["heldBackBy"] else "destroy" if deletion["cascading"] else "delete"
    assert told == planned
    assert repo.remove("apps/a").diff(*flags).changes == ([f"{planned} a"] if planned else [])


def test_finalizer_on_the_set_saves_the_applications_only_in_the_background(explain):
    text = explain(appset(syncPolicy=KEEP, **FINALIZED), apps("a", "b"))("apps").stdout
    assert "in the background, as by kubectl: nothing else is deleted" in text
    assert "expect the worst: 2 Applications are deleted, with their workloads" in text
