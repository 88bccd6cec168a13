"""The line of every key in a document. Made by a second parse, only when a line is asked for."""

import json
import re
from contextlib import suppress
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.yaml_scalars import key_text, resolve_plain
from appsetctl.model.problem import KeyPath

_JSON_TOKEN = r'"(?:[^"\\]|\\.)*+"|[][{}\n]|[^][{}\s,:"]+'


class Outline:
    """One value. Lines count from 0, within the document's own text."""

    __slots__ = ("children", "last_line", "line", "text_lines")

    def __init__(self, line: int) -> None:
        self.line = line  # Its key's line, if it has a key.
        self.last_line = line
        self.text_lines: list[int] = []  # For a string: where each of its own lines begins.
        self.children: dict[str | int, Outline] = {}

    def nearest(self, key_path: KeyPath) -> tuple["Outline", bool]:
        """The value at the path or its nearest ancestor, and whether it is the value itself."""
        node = self
        for key in key_path:
            if key not in node.children:
                return node, False
            node = node.children[key]
        return node, True

    def line_of(self, key_path: KeyPath, line_offset: int | None) -> int:
        node, exact = self.nearest(key_path)
        if exact and line_offset is not None and node.text_lines:
            return node.text_lines[max(0, min(line_offset, len(node.text_lines) - 1))]
        return node.line


def json_outline(text: str) -> tuple[Outline, list[tuple[str, int]]]:
    """The outline of valid JSON, and its repeated keys with their lines (from 1)."""
    top = Outline(0)
    open_values = [(top, False)]
    duplicates = []
    key, key_line, line = None, 0, 0
    for match in re.finditer(_JSON_TOKEN, text):
        token = match[0]
        parent, is_object = open_values[-1]
        if token == "\n":
            line += 1
        elif token in "]}":
            open_values.pop()[0].last_line = line
        elif is_object and key is None:
            key, key_line = json.loads(token), line
            if key in parent.children:
                duplicates.append((key, line + 1))
        else:
            node = Outline(line if key is None else key_line)
            parent.children[len(parent.children) if key is None else key] = node
            key = None
            if token in "[{":
                open_values.append((node, token == "{"))
    return top.children[0], duplicates


def yaml_outline(text: str) -> Outline:
    """The outline of a YAML document that is known to load."""
    from appsetctl.golang.yaml_events import consume

    try:
        return consume(text, lambda next_event: _YamlOutliner(text, next_event).document())
    except GoError:  # Only the quick reader takes it; the document's first line must do.
        return Outline(0)


class _YamlOutliner:
    def __init__(self, text: str, next_event: Any) -> None:
        self._lines = text.split("\n")
        self._next = next_event
        self._anchors: dict[str, Outline] = {}

    def document(self) -> Outline:
        self._next()
        self._next()
        return self._node(self._next())

    def _node(self, event: Any) -> Outline:
        node = Outline(event.start_mark.line)
        kind = type(event).__name__
        if kind == "AliasEvent":
            target = self._anchors[event.anchor]
            node.children, node.text_lines = target.children, target.text_lines
            return node
        if event.anchor:
            self._anchors[event.anchor] = node
        if kind == "ScalarEvent":
            node.text_lines = self._text_lines(event)
            return node
        while not type(inner := self._next()).__name__.endswith("EndEvent"):
            child = self._node(inner)
            if kind == "MappingStartEvent":
                child = self._entry(node, inner)
            else:
                node.children[len(node.children)] = child
            node.last_line = max(node.last_line, child.last_line)
        return node

    def _entry(self, mapping: Outline, key: Any) -> Outline:
        from appsetctl.golang.yaml_builder import is_merge_key

        event = self._next()
        value = self._node(event)
        value.line = key.start_mark.line
        if is_merge_key(key):
            is_list = type(event).__name__ == "SequenceStartEvent"
            for source in reversed(value.children.values()) if is_list else [value]:
                mapping.children.update(source.children)
        elif hasattr(key, "value"):
            with suppress(GoError):
                mapping.children[key.value if key.style else key_text(resolve_plain(key.value))] = value
        return value

    def _text_lines(self, event: Any) -> list[int]:
        first, last = event.start_mark.line, event.end_mark.line
        if first == last:
            return [first]
        if event.style == "|":
            return list(range(first + 1, first + 2 + event.value.rstrip("\n").count("\n")))
        return self._folded_lines(event.value, first + (event.style == ">"), last)

    def _folded_lines(self, value: str, first: int, last: int) -> list[int]:
        """Folding joins lines, so follow the text by counting what is not white space."""
        found, line, ahead = [], first, 0
        last = min(last, len(self._lines) - 1)
        for own_line in value.split("\n"):
            while line < last and ahead >= (size := len("".join(self._lines[line].split()))):
                line, ahead = line + 1, ahead - size
            found.append(line)
            ahead += len("".join(own_line.split()))
        return found
