from copy import deepcopy

import pytest

from appsetctl.golang.errors import BeyondReach
from appsetctl.manifests.strategic_merge import MergeError, strategic_merge

METADATA = {"labels": {"a": "1", "b": "2"}, "finalizers": ["a", "b", "c"]}


@pytest.mark.parametrize(
    ("patch", "changed"),
    [
        ({"labels": {"a": None, "c": "3"}}, {"labels": {"b": "2", "c": "3"}}),
        ({"labels": {"$patch": "replace", "c": "3"}}, {"labels": {"c": "3"}}),
        ({"labels": {"$patch": "delete"}}, {"labels": {}}),
        ({"labels": {"$retainKeys": ["b"]}}, {"labels": {"b": "2"}}),
        ({"annotations": {"$patch": "replace", "c": "3"}}, {}),
        ({"annotations": {"a": None, "b": "1"}}, {"annotations": {"b": "1"}}),
        ({"finalizers": ["new", "c", "b"]}, {"finalizers": ["new", "a", "c", "b"]}),
        ({"$deleteFromPrimitiveList/finalizers": ["b"]}, {"finalizers": ["a", "c"]}),
        ({"$setElementOrder/finalizers": ["c", "a"]}, {"finalizers": ["b", "c", "a"]}),
    ],
)
def test_merge(patch, changed):
    arguments = {"metadata": deepcopy(METADATA)}, {"metadata": deepcopy(patch)}
    assert strategic_merge(*arguments) == {"metadata": METADATA | changed}
    assert arguments == ({"metadata": METADATA}, {"metadata": patch})


@pytest.mark.parametrize(
    ("patch", "error"),
    [
        ({"$patch": "merge"}, MergeError),
        ({"$retainKeys": [], "name": "a"}, MergeError),
        ({"$setElementOrder/finalizers": ["a", "b"], "finalizers": ["b", "a"]}, MergeError),
        ({"$deleteFromPrimitiveList/finalizers": ["a"], "finalizers": ["a"]}, BeyondReach),
    ],
)
def test_no_result(patch, error):
    with pytest.raises(error):
        strategic_merge({"metadata": METADATA}, {"metadata": patch})
