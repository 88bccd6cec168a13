import pytest

from appsetctl.report.edits import edits_of
from appsetctl.report.wording import details
from tests.support.plans import change


def shown(before, after, **fields):
    edits = edits_of(change("update", "web", before=before, after=after, **fields))
    return [" ".join(line.split()) for line in details(edits, ())]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a": "1", "b": "same"}, {"a": 1, "b": "same"}, ['~ a: "1" → 1']),
        ({"a": 1}, {"a": True}, ["~ a: 1 → true"]),
        ({"a": ""}, {}, ['- a: ""']),
        ({}, {"a": {"b": {"c": 1}, "d": {}}}, ["+ a.b.c: 1", "+ a.d: {}"]),
        ({"a": [{"b": 1}]}, {"a": [{"b": 2}]}, ["~ a[0].b: 1 → 2"]),
        ({"a": ["x", "z"]}, {"a": ["x", "y", "z"]}, ["~ a:", '"x"', '+ "y"', '"z"']),
        ({}, {"a": []}, ["+ a: []"]),
        ({}, {"a": "x\ny\n"}, ["+ a:", "+ x", "+ y"]),
        ({"a": "x"}, {"a": "x\n"}, ["~ a:", "x", "+"]),
        ({"a": "x\ny"}, {"a": 5}, [r'~ a: "x\ny" → 5']),
    ],
)
def test_only_what_changes(before, after, expected):
    assert shown(before, after) == expected


def test_a_text_is_compared_line_by_line_with_a_little_context():
    before = "\n".join("abcdefghijklmno")
    after = before.replace("d", "D").replace("l", "L")
    assert "|".join(shown({"v": before}, {"v": after})) == "~ v:|…|b|c|- d|+ D|e|f|…|j|k|- l|+ L|m|n|…"


def test_a_long_text_loses_no_changed_line():
    lines = shown({"v": "a\nb\n" * 2000}, {"v": "b\nc\n" * 2000})
    assert (lines.count("- a"), lines.count("+ c")) == (2000, 2000)


def test_an_adoption_does_not_spell_out_the_owner_reference():
    before, after = {"metadata": {}}, {"metadata": {"ownerReferences": [{"name": "apps"}]}}
    assert shown(before, after, adopted=True) == []
    assert shown(before, after) == ["+ metadata.ownerReferences:", '+ {"name": "apps"}']
