import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.errors import GoError
from appsetctl.golang.json import as_floats, marshal, unmarshal
from appsetctl.golang.values import NilStringList, deep_equal
from appsetctl.golang.yaml_marshal import marshal_yaml
from appsetctl.golang.yaml_reader import load_first


def documents(texts):
    scalars = st.none() | st.booleans() | st.floats(-1e15, 1e15).filter(bool) | texts
    return st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=8)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"b": 1.0, "a": [1e20, 1e21, 1e-7]}, '{"a":[100000000000000000000,1e+21,1e-7],"b":1}'),
        ("<é>\u2028\udcff", '"\\u003cé\\u003e\\u2028\\ufffd"'),
        ([NilStringList(), []], "[null,[]]"),
    ],
)
def test_marshal(value, text):
    assert marshal(value) == text


@pytest.mark.parametrize("text", ["", "NaN", "[1,]", '"a\nb"', "1 2", "1e999"])
def test_what_is_not_json_is_refused(text):
    with pytest.raises(GoError):
        unmarshal(text)


def test_as_floats_copies_and_spares_booleans():
    original = {"a": [1, True]}
    copy = as_floats(original)
    assert deep_equal(copy, {"a": [1.0, True]})
    assert deep_equal(original, {"a": [1, True]})


@given(documents(st.text()))
def test_json_reads_back(value):
    assert deep_equal(unmarshal(marshal(value)), value)


@given(documents(st.lists(st.sampled_from([*"a1 \n\t:#-'\"é", "no", "some words " * 5])).map("".join)))
def test_yaml_reads_back(value):
    assert deep_equal(as_floats(load_first(marshal_yaml(value))), value)
