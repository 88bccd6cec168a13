from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.manifests import documents
from appsetctl.manifests.documents import (
    UnreadableDocument,
    is_blank,
    read_documents,
    read_file,
    split_documents,
)
from appsetctl.model.errors import CannotPredict

TWO = "kind: A\n---\nkind: B\n"


@pytest.mark.parametrize(
    "content",
    [
        TWO.encode(),
        TWO.replace("\n", "\r\n").encode("utf-8-sig"),
        TWO.replace("\n", "\r\n").encode("utf-16"),
        b"---\n# none\n---\nkind: A\n...\n---\n\n--- # next\nkind: B\n---",
        b"%YAML 1.1\n---\nkind: A\n---\nkind: B",
        b"kind: List\nitems:\n- kind: A\n- kind: List\n  items: [{kind: B}]",
        b'{\n\t"kind": "ApplicationList",\n\t"items": [{"kind": "A"}, {"kind": "B"}]\n}',
        b'[{"kind": "A"}, {"kind": "B"}]',
        b'{"kind": "A"}\n{"kind": "B"}',
        b'{"kind": "A"}\n---\n{kind: B}',
    ],
)
def test_files_as_people_save_them(content):
    assert [document.data for document in read_documents(content, "f")] == [{"kind": "A"}, {"kind": "B"}]


@pytest.mark.parametrize(
    ("content", "blank"),
    [(b"", True), (b"\xef\xbb\xbf# a\n---\n", True), (b"[]", False), (b"kind: List\nitems:", False)],
)
def test_an_empty_list_is_not_a_blank_file(content, blank):
    assert read_documents(content, "f") == []
    assert is_blank(content) is blank


LINES = b"""\
kind: First
---
base: &base
  size: 1
spec:
  <<: *base
  items:
    - a
    - on: b
  literal: |
    one
    two
  folded: >
    one
    still one

    two
"""


@pytest.mark.parametrize(
    ("key_path", "offset", "line"),
    [
        ((), 0, 3),
        (("spec", "items", 1, "true"), 0, 9),
        (("spec", "items", 7, "absent"), 3, 7),
        (("spec", "size"), 0, 4),
        (("spec", "literal"), 1, 12),
        (("spec", "literal"), 9, 12),
        (("spec", "folded"), 0, 14),
        (("spec", "folded"), 1, 17),
    ],
)
def test_lines(key_path, offset, line):
    assert read_documents(LINES, "f")[1].locate(key_path, offset) == ("f", line)


@pytest.mark.parametrize(
    "content",
    [
        b"kind: List\nitems:\n- a: 1\n- b: 1\n  b: 2\n",
        b'{"kind": "List",\n"items": [\n{"a": 1},\n{"b": 1,\n"b": 2}]}',
    ],
)
def test_each_item_of_a_list_has_its_own_lines_and_duplicates(content):
    first, second = read_documents(content, "f")
    assert (first.locate(("a",)).line, first.duplicate_keys) == (3, ())
    assert (second.locate(("b",)).line, second.duplicate_keys) == (5, (("b", 5),))


@pytest.mark.parametrize(
    ("content", "line", "hint"),
    [
        (b"a: 1\n---\nb: 1\nc: {{ hunter2 }}-x\n", 4, "quotes"),
        (b"a:\n\tb: hunter2\n", 2, "spaces"),
        (b'{"a": 1,\n"b": "hunter2', 2, "cut short"),
        (b"a: 1\nb: hunter2\xe9", 2, "UTF-8"),
        (b"  a: 1\nb: hunter2\n", 2, "indentation"),
        (b"[" * 101 + b"]" * 101, None, "Flatten"),
        (b"[" * 100_000, None, "Flatten"),
    ],
    ids=range(7),
)
def test_unreadable(content, line, hint):
    with pytest.raises(CannotPredict) as caught:
        read_documents(content, "f")
    error = caught.value
    assert (error.code, error.location) == ("unreadable", ("f", line))
    assert hint in error.fix
    assert "hunter2" not in error.message + error.fix


def test_discovery_goes_on_past_a_broken_document():
    first, broken, last = split_documents(b"kind: A\n---\nkind: [B\n---\nkind: C\n", "f")
    assert (first.kind, last.kind, last.locate().line) == ("A", "C", 5)
    assert isinstance(broken, UnreadableDocument)
    assert broken.text == "---\nkind: [B\n"


def test_file_errors(tmp_path, monkeypatch):
    (tmp_path / "big").write_bytes(b"a: 12345")
    assert read_file(tmp_path / "big", "shown") == b"a: 12345"
    monkeypatch.setattr(documents, "MAX_FILE_SIZE", 4)
    for path in (tmp_path / "big", tmp_path / "absent", tmp_path, Path("a\0b")):
        with pytest.raises(CannotPredict) as caught:
            read_file(path, "shown")
        assert caught.value.location.file == "shown"
    with pytest.raises(CannotPredict, match="larger"):
        read_documents(b"a: 12345", "f")


@given(st.binary() | st.text('a:-[]{}"&*, \n').map(str.encode))
def test_any_bytes_give_documents_or_our_own_error(content):
    for document in split_documents(content, "f"):
        unreadable = isinstance(document, UnreadableDocument)
        assert (document.error.location if unreadable else document.locate(("a", 0))).file == "f"
