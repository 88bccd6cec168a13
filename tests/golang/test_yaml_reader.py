import io
import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.yaml_quick import load_quickly
from appsetctl.golang.yaml_quick_lines import Unusual
from appsetctl.golang.yaml_reader import YamlError, load_first, load_fully


@pytest.fixture(params=["installed", "pure"])
def either_parser(request, monkeypatch):
    if request.param == "pure":
        monkeypatch.setenv("APPSETCTL_PURE_YAML", "1")


VALUES = [
    ("[y, No, oN, ~, nULL]", [True, False, "oN", None, "nULL"]),
    ("[010, 08, 0o17, -0x1F, 0b11, 1_000, +7]", [8, 8, 15, -31, 3, 1000, 7]),
    ("[1.10, 1e3, .5, 1e20, 1e21, 1e400]", [1.1, 1000, 0.5, 10**20, 1e21, "1e400"]),
    ("[18446744073709551615, 18446744073709551616]", [2**64 - 1, 18446744073709552000]),
    ("[1:30, 1.2.3, 2024-01-05, ٣]", ["1:30", "1.2.3", "2024-01-05", "٣"]),
    ("{n: a, 010: b, 1.10: c, 1e7: d}", {"false": "a", "8": "b", "1.1": "c", "1e+07": "d"}),
    ("{3.14159265358979: a}", {"3.1415927": "a"}),
    ('[!!str 1, !!int "1", !x 1, !!binary aGk=]', ["1", 1, "1", "hi"]),
    ("- &a {k: 1, m: 1}\n- {k: 2, <<: *a, m: 3}", [{"k": 1, "m": 1}, {"k": 1, "m": 3}]),
    ("<<: [{a: 1}, {a: 2, b: 2}]\n'<<': 3", {"a": 1, "b": 2, "<<": 3}),
    ("a: {b: 1}\na: {c: 2}", {"a": {"c": 2}}),
    ("a:\tb\t# c\nu: [https://x/y]", {"a": "b", "u": ["https://x/y"]}),
    ('a: "\\\' \\\\/"', {"a": "' \\/"}),
    ("a: |\r\n  b\r\n  c\r\n", {"a": "b\nc\n"}),
    ("a: 1\n---\n[oops", {"a": 1}),
    ("# nothing\n", None),
]


@pytest.mark.parametrize(("text", "expected"), VALUES)
def test_values(either_parser, text, expected):
    assert json.dumps(load_first(text)) == json.dumps(expected)
    assert json.dumps(load_fully(text, only=False).value) == json.dumps(expected)


@pytest.mark.parametrize(
    "line",
    [
        "b: {{ hunter2 }}",
        "b: .inf",
        "~: hunter2",
        "b: *hunter2",
        "b: &hunter2 [*hunter2]",
        "b: !!int hunter2",
        "b: !hunter2!x y",
        'b: "hunter2\\/"',
        'b: "hunter2\\ud800"',
        'b: "hunter2\\U00110000"',
        'b: "hunter2',
        "b: [hunter2",
        "b: hunter2: c",
        "b: hunter2\x00",
        "\tb: hunter2",
        "<<: hunter2",
    ],
)
def test_an_error_has_its_line_and_quotes_nothing(either_parser, line):
    with pytest.raises(YamlError) as caught:
        load_first(f"a: 'x'\n{line}\n")
    assert caught.value.line == 2
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bytes_are_decoded(encoding):
    assert load_first("a: é".encode(encoding)) == {"a": "é"}


def test_other_encodings_are_an_error():
    with pytest.raises(YamlError, match="UTF-8"):
        load_first("a: é".encode("latin-1"))


@pytest.mark.parametrize(
    "text",
    [
        "[" * 101 + "]" * 101,
        "- " * 2000 + "a",
        "".join(f"{' ' * depth}a:\n" for depth in range(101)),
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9)),
        "a: &a " + "[" * 60 + "]" * 60 + "\nb: " + "[" * 60 + "*a" + "]" * 60,
        f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 400}]",
    ],
    ids=["flow", "dashes", "block", "aliases", "depth through an alias", "aliased text"],
)
def test_limits(either_parser, text):
    with pytest.raises(BeyondReach):
        load_first(text)


def test_aliases_share_nothing():
    first, second = load_first("- &a {b: []}\n- *a")
    assert first["b"] is not second["b"]


PIECES = [
    *[
        "a",
        "b",
        "1",
        "~",
        ":",
        "-",
        ",",
        "[",
        "]",
        "{",
        "}",
        '"',
        "'",
        "\\",
        "#",
        "|",
        ">",
        "?",
        "&x",
        "*x",
        "!",
        "<<",
        "---",
        "é",
        "{}",
        "''",
    ],
    *(" ", "\t", "\n", "\n  ", "\n\n", ": ", ":\n  ", "\n- ", "\nk: ", "|\n  ", ">-\n  ", "|+\n ", " #"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(lambda pieces: "a: " + "".join(pieces) + "\n"))
@example('a: "b\\\n  c\n\n  d"\n')
@example("a:\n- b\n  c\n-\n  - {d: [1,\n 2]} # e\n")
@example("a: >\n b\n c\n\n d\n\nk: |2+\n   e\n\n")
def test_the_quick_reader_agrees_with_the_full_one_or_gives_way(text):
    try:
        quick = load_quickly(text)
    except Unusual:
        with suppress(YamlError):  # And nothing else is raised.
            load_first(text)
    else:
        assert repr(quick) == repr(load_fully(text, only=False).value)


def test_the_quick_reader_takes_a_kubectl_dump():
    item = {
        "annotations": {"applied": '{"a":"b"}\n', "long": "word " * 40 + "end", "quoted": "a: b " * 40},
        "fieldsV1": {"f:metadata": {".": {}, 'k:{"uid":"1"}': {}}},
        "history": [{"id": 1, "list": []}, {"id": 2, "list": ["a"]}],
    }
    yaml, stream = YAML(typ="rt"), io.StringIO()
    yaml.width = 80
    yaml.dump({"items": [item]}, stream)
    wrapped = "\n".join(line.rstrip() for line in stream.getvalue().split("\n"))
    assert load_quickly(wrapped) == {"items": [item]}
