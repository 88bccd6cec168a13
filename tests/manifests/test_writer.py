import json

from hypothesis import example, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from appsetctl.golang.yaml_reader import load_first
from appsetctl.manifests.writer import dump_yaml, dump_yaml_stream

TRICKY = [
    "y",
    "no",
    "Null",
    "~",
    "010",
    "1e3",
    "1_0",
    ".inf",
    "1:30",
    "2024-01-05",
    "<<",
    "=",
    "---",
    "...",
    "-",
    "a:",
    "#a",
]
TEXT = st.text() | st.text("a :#-\n\t'\"\\\x85\x1b") | st.sampled_from(TRICKY)
FRACTIONS = st.floats(allow_nan=False, allow_infinity=False).filter(lambda number: not number.is_integer())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | FRACTIONS | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200)
@given(VALUES)
@example([{"k" * 2000: {"a": 1e30}, "b" * 2000: "c\nd"}, *TRICKY])
def test_what_is_written_reads_back_the_same(value):
    text = dump_yaml(value)
    assert json.dumps(load_first(text)) == json.dumps(value)
    assert json.dumps(YAML(typ="safe", pure=True).load(text)) == json.dumps(value)
    assert text.replace("\n", "").isprintable()


def test_layout():
    first = {"a": [{"url": "https://x/y", "on": "1.10"}, []], "text": "one\ntwo\n"}
    assert dump_yaml_stream([first, {"b": "\x1b[31m"}]) == (
        'a:\n  - url: https://x/y\n    "on": "1.10"\n  - []\ntext: |\n  one\n  two\n---\nb: "\\u001b[31m"\n'
    )
