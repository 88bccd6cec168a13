"""YAML events to JSON values, by Go's rules for tags, keys, aliases and merges."""

from typing import Any

from ruamel.yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.yaml_errors import MAX_DEPTH, YamlError
from appsetctl.golang.yaml_events import NextEvent
from appsetctl.golang.yaml_scalars import json_number, key_text, resolve_plain, resolve_tagged

MAX_ALIASED_VALUES = 400_000
MAX_ALIASED_TEXT = 32 << 20
_OPEN = object()  # The value of an anchor whose node has not ended.


class Builder:
    """Builds the first document. What parses but cannot become JSON is noted in `faults`."""

    def __init__(self, next_event: NextEvent) -> None:
        self.value: Any = None
        self.faults: list[YamlError] = []
        self.duplicates: list[tuple[str, int]] = []
        self._next = next_event
        self._anchors: dict[str, Any] = {}
        self._written = self._aliased = self._aliased_text = 0
        next_event()
        self._ended = type(next_event()) is StreamEndEvent
        if not self._ended:
            self.value = self._value(next_event(), 0)
            next_event()

    def expect_end(self) -> "Builder":
        if not self._ended and type(event := self._next()) is not StreamEndEvent:
            raise YamlError("a second document begins without `---`", _line(event))
        return self

    def _value(self, event: Any, depth: int) -> Any:
        value = self._node(event, depth)
        if type(value) is not float:
            return value
        try:
            return json_number(value)
        except GoError as error:
            self.faults.append(YamlError(str(error), _line(event)))
            return None

    def _node(self, event: Any, depth: int) -> Any:
        self._written += 1
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, depth)
        anchor = event.anchor
        if kind is ScalarEvent:
            value = _scalar(event)
        else:
            _check_depth(depth)
            if anchor:
                self._anchors[anchor] = _OPEN
            value = self._mapping(depth + 1) if kind is MappingStartEvent else self._sequence(depth + 1)
            if anchor and self._anchors[anchor] is not _OPEN:
                return value  # A namesake within it came later, and stands.
        if anchor:
            self._anchors[anchor] = value
        return value

    def _sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self._next()) is not SequenceEndEvent:
            items.append(self._value(event, depth))
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        written: set[str] = set()
        while type(event := self._next()) is not MappingEndEvent:
            key = self._node(event, depth)
            if key == "<<" and is_merge_key(event):
                self._merge(mapping, self._next(), depth)
                continue
            if type(key) is not str:
                key = self._key(key, event)
            if key in written:
                self.duplicates.append((key, _line(event)))
            written.add(key)
            mapping[key] = self._value(self._next(), depth)
        return mapping

    def _key(self, key: Any, event: Any) -> str:
        try:
            return key_text(key)
        except GoError as error:
            cause = "a map is used as a key, as an unquoted {{ makes it" if type(key) is dict else str(error)
            self.faults.append(YamlError(cause, _line(event)))
            return "?"

    def _merge(self, mapping: dict[str, Any], event: Any, depth: int) -> None:
        value = self._node(event, depth)
        sources = value if type(value) is list and type(event) is not AliasEvent else [value]
        for source in reversed(sources):
            if type(source) is not dict:
                raise YamlError("`<<` takes a map or a list of maps", _line(event))
            # It overrides the keys written before it (admission/merge-key-overrides-earlier-keys).
            mapping.update(source)

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise YamlError("an alias (*) names no anchor (&)", _line(event))
        if self._anchors[event.anchor] is _OPEN:
            raise YamlError("an anchor contains itself", _line(event))
        earlier = self._aliased
        value = self._copy(self._anchors[event.anchor], depth)
        allowance().spend(2 * (self._aliased - earlier))
        if self._aliased > max(1000, 99 * self._written):  # About where Go gives up too.
            raise BeyondReach("YAML aliases make the document over 100 times as large")
        return value

    def _copy(self, value: Any, depth: int) -> Any:
        self._aliased += 1
        self._aliased_text += len(value) if type(value) is str else 0
        if self._aliased > MAX_ALIASED_VALUES or self._aliased_text > MAX_ALIASED_TEXT:
            raise BeyondReach(
                f"YAML aliases expand to over {MAX_ALIASED_VALUES:,} values or {MAX_ALIASED_TEXT >> 20} MB"
            )
        if type(value) is dict:
            _check_depth(depth)
            return {self._copy(key, depth): self._copy(item, depth + 1) for key, item in value.items()}
        if type(value) is list:
            _check_depth(depth)
            return [self._copy(item, depth + 1) for item in value]
        return value


def is_merge_key(event: Any) -> bool:
    if type(event) is not ScalarEvent or event.value != "<<":
        return False
    return event.tag in ("!", "tag:yaml.org,2002:merge") or not (event.tag or event.style)


def _scalar(event: Any) -> Any:
    if event.ctag is None:
        return event.value if event.style else resolve_plain(event.value)
    try:
        return resolve_tagged(event.value, event.tag)
    except GoError as error:
        raise YamlError(str(error), _line(event)) from None


def _check_depth(depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise BeyondReach(f"YAML is nested more than {MAX_DEPTH} levels deep")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
