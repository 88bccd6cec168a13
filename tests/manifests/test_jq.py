import pytest

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.manifests.jq import Deletion

DOCUMENT = {"items": [{"name": "image.tag", "value": "1"}, {"name": "replicas"}], "kind": "x"}


@pytest.mark.parametrize(
    ("expression", "items"),
    [
        ('.items[] | select(.name == "replicas")', [{"name": "image.tag", "value": "1"}]),
        ('.items[] | select(.name | test("^IMAGE\\\\.\\\\pL+$"; "i"))', [{"name": "replicas"}]),
        (
            '.items[] | select(.name | startswith("image")).value',
            [{"name": "image.tag"}, {"name": "replicas"}],
        ),
        (".items[0], .items[1]", []),
        (".items[-1:]", [{"name": "image.tag", "value": "1"}]),
    ],
)
def test_deletes_what_is_selected_from_a_copy(expression, items):
    assert Deletion(expression).apply(DOCUMENT) == {"items": items, "kind": "x"}
    assert len(DOCUMENT["items"]) == 2


@pytest.mark.parametrize("expression", [".kind[]", ".absent[]", 'select(.kind | test("(?=x)")).kind'])
def test_failure_while_running_deletes_nothing(expression):
    assert Deletion(expression).apply(DOCUMENT) == DOCUMENT


@pytest.mark.parametrize("expression", [".items[", "nosuchfunction", "", "select($undefined)"])
def test_what_does_not_compile_is_argocds_error(expression):
    with pytest.raises(GoError):
        Deletion(expression)


@pytest.mark.parametrize("environment", ["env", "$ENV"])
def test_environment_is_empty(environment, monkeypatch):
    monkeypatch.setenv("SECRET", "x")
    assert Deletion(f"select({environment} | length == 0).kind").apply({"kind": "x"}) == {}


@pytest.mark.parametrize(
    "expression",
    [
        "def f: f; f",
        "repeat(.)",
        "recurse(.)",
        "|".join(["(.,.)"] * 40),
        'select("x" * 1e12)',
        "select(" + "|".join(["[.,.]"] * 40) + "| . == .)",
        "select(input_filename)",
        "select(debug)",
    ],
)
def test_what_may_never_end_or_reach_outside_is_refused(expression):
    with pytest.raises(BeyondReach):
        Deletion(expression).apply(DOCUMENT)
