"""A reader for everyday YAML: what kubectl writes, and most of what people do.

It spares the import of ruamel.yaml, and scans each distinct line of a large dump only once. It reports no
errors: anchors, tags, repeated keys, tabs and every mistake raise `Unusual`, and go to the full parser.
"""

import re
from collections.abc import Iterator
from typing import Any

from appsetctl.golang.yaml_errors import MAX_DEPTH
from appsetctl.golang.yaml_quick_lines import (
    BLANK,
    PLAIN_START,
    QUOTED,
    Line,
    Unusual,
    key_of,
    scan,
    value_of,
)

_END = Line(-1, None, "other", None, "", "")
_PIECE = 1 << 20
_DOCUMENT_START = re.compile(r"(?: *+(?:#[ -~]*+)?\n)*+--- *+(?:(?<= )#[ -~]*+)?\n")
_FLOW_PLAIN = rf"(?:{PLAIN_START}|-(?=[\w.]))(?:[^: ,?\[\]{{}}]++|:(?=[^ ])| ++(?![#,?\]}}]|: |:$|$))*+"
_FLOW_TOKEN = re.compile(
    rf" *+(?:(?P<mark>[][{{}},])|(?P<scalar>{QUOTED}|{_FLOW_PLAIN})(?P<colon> *+:)?|(?:#.*)?$|(?P<other>.))"
)
_QUOTE_END = {'"': r'(?:[^"\\]++|\\.)*+"', "'": r"(?:[^']++|'')*+'"}
_BLOCK_HEADER = r"([|>])([1-9]?)([-+]?)(?: +(?:#.*)?)?"


def load_quickly(text: str) -> Any:
    """The value of a text that holds one document. Raises Unusual."""
    start = _DOCUMENT_START.match(text)
    return _Reader(text, start.end() if start else 0).document()


def _scan_lines(text: str, start: int) -> list[Line]:
    """In pieces, so that the lines of a large text are never all in memory."""
    lines: list[Line] = []
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        lines += map(scan, text[start:end].removesuffix("\n").split("\n"))
        start = end
    lines.append(_END)
    return lines


class _Reader:
    """Each method takes the index of its first line, and returns a value and the index after its last."""

    def __init__(self, text: str, start: int) -> None:
        self._lines = _scan_lines(text, start)
        self._ends_in_break = text.endswith("\n")

    def document(self) -> Any:
        at = self._skip_blanks(0)
        if self._lines[at] is _END:
            return None
        value, at = self._node(at, -1, 0)
        if self._lines[self._skip_blanks(at)] is not _END:
            raise Unusual
        return value

    def _skip_blanks(self, at: int) -> int:
        while self._lines[at].indent == BLANK:
            at += 1
        return at

    def _node(self, at: int, parent_indent: int, depth: int) -> tuple[Any, int]:
        if depth >= MAX_DEPTH:
            raise Unusual
        line = self._lines[at]
        if line.key is not None:
            return self._mapping(at, line.indent, depth + 1)
        if line.form == "item":
            return self._sequence(at, line.indent, depth + 1)
        return self._value(at, parent_indent, depth)

    def _mapping(self, at: int, column: int, depth: int) -> tuple[dict[str, Any], int]:
        lines = self._lines
        mapping: dict[str, Any] = {}
        while True:
            line = lines[at]
            indent, key = line.indent, line.key
            if indent < column:
                return mapping, at
            if indent == BLANK:
                at += 1
            elif indent > column or key is None or key in mapping:
                raise Unusual
            elif line.form in ("plain", "closed") and lines[at + 1].indent <= column:
                mapping[key] = line.value
                at += 1
            elif line.rest == "{}" and depth < MAX_DEPTH:  # Most of managedFields.
                mapping[key] = {}
                at += 1
            else:
                mapping[key], at = self._value(at, column, depth)

    def _sequence(self, at: int, column: int, depth: int) -> tuple[list[Any], int]:
        lines = self._lines
        items = []
        while (line := lines[at]).indent == column and line.form == "item":
            lines[at] = line.value
            item, at = self._node(at, column, depth)
            items.append(item)
            at = self._skip_blanks(at)
        return items, at

    def _value(self, at: int, column: int, depth: int) -> tuple[Any, int]:
        """What follows a key or a dash that stands in `column`."""
        line = self._lines[at]
        form = line.form
        if form == "nothing":
            at = self._skip_blanks(at + 1)
            below = self._lines[at]
            if below.indent > column or (
                below.indent == column and below.form == "item" and line.key is not None
            ):
                return self._node(at, column, depth)
            return None, at
        if form == "closed":
            return line.value, at + 1
        if form == "plain":
            return self._plain(at, column)
        if form == "opening" and line.rest[0] in "[{":
            flow = _Flow(self._lines, at)
            return flow.document(depth), flow.at + 1
        if form == "opening" and line.rest[0] in _QUOTE_END:
            return self._quoted(at)
        if form == "opening" and column >= 0:
            return self._block_scalar(at, column)
        raise Unusual

    def _plain(self, at: int, column: int) -> tuple[Any, int]:
        first = self._lines[at]
        parts = [first.rest.rstrip(" ")]
        while (line := self._lines[at + len(parts)]).indent > column:
            part = line.text.strip(" ")
            if part.startswith("#"):
                break
            if part.endswith(":") or ": " in part or " #" in part or "\t" in part:
                raise Unusual
            parts.append(part)
        value = value_of("\n".join(parts).rstrip("\n")) if any(parts[1:]) else first.value
        return value, at + len(parts)

    def _quoted(self, at: int) -> tuple[str, int]:
        parts = [self._lines[at].rest]
        quote_end = re.compile(_QUOTE_END[parts[0][0]])
        while True:
            line = self._lines[at + len(parts)]
            if line is _END or parts[-1].endswith(" ") or "\t" in line.text:
                raise Unusual
            parts.append(line.text)
            if closed := quote_end.match(line.text):
                if closed.end() < len(line.text):
                    raise Unusual
                return value_of("\n".join(parts)), at + len(parts)

    def _block_scalar(self, at: int, column: int) -> tuple[str, int]:
        header = re.fullmatch(_BLOCK_HEADER, self._lines[at].rest)
        first = self._lines[at + 1].text
        if not header or first.lstrip(" ")[:1] in ("", "\t"):
            raise Unusual
        style, digit, chomping = header.groups()
        indent = column + int(digit) if digit else len(first) - len(first.lstrip(" "))
        margin = " " * indent
        parts: list[str] = []
        while (line := self._lines[at + 1 + len(parts)]) is not _END:
            if not (line.text.startswith(margin) or margin.startswith(line.text)):
                break
            parts.append(line.text[indent:])
        if indent <= column or not parts or (line is _END and not self._ends_in_break):
            raise Unusual
        text = "\n".join(parts) + "\n"
        body = text.rstrip("\n")
        ending = {"-": "", "": "\n", "+": text[len(body) :]}[chomping]
        if style == ">":
            if any(part.startswith((" ", "\t")) for part in parts):
                raise Unusual
            body = re.sub("\n+", lambda breaks: breaks[0][1:] or " ", body)
        return body + ending, at + 1 + len(parts)


class _Flow:
    """`[…]` or `{…}`, in which no scalar spans lines. `at` is the last line read."""

    def __init__(self, lines: list[Line], at: int) -> None:
        self.at = at
        self._lines = lines
        self._tokens = self._scan()

    def document(self, depth: int) -> Any:
        token = next(self._tokens)
        value = self._value(token, depth)
        if self._last.string[self._last.end() :].lstrip(" ")[:1] not in ("", "#"):
            raise Unusual
        return value

    def _scan(self) -> Iterator[re.Match[str]]:
        text = self._lines[self.at].rest
        while self._lines[self.at] is not _END and "\t" not in text:
            for token in _FLOW_TOKEN.finditer(text):
                if token.lastgroup:
                    self._last = token
                    yield token
            self.at += 1
            text = self._lines[self.at].text
        raise Unusual

    def _value(self, token: re.Match[str], depth: int) -> Any:
        if token.lastgroup == "scalar":
            return value_of(token["scalar"])
        if token["mark"] == "[" and depth < MAX_DEPTH:
            return [self._value(first, depth + 1) for first in self._entries("]")]
        if token["mark"] != "{" or depth >= MAX_DEPTH:
            raise Unusual
        mapping = {}
        for first in self._entries("}"):
            if not first["colon"] or (key := key_of(first["scalar"], len(first[0]))) in mapping:
                raise Unusual
            mapping[key] = self._value(next(self._tokens), depth + 1)
        return mapping

    def _entries(self, closing: str) -> Iterator[re.Match[str]]:
        """The first token of each entry."""
        while (token := next(self._tokens))["mark"] != closing:
            yield token
            mark = next(self._tokens)["mark"]
            if mark == closing:
                return
            if mark != ",":
                raise Unusual
