"""YAML as sigs.k8s.io/yaml reads it: YAML 1.1 by Go's rules, turned into JSON's values."""

import codecs
from collections.abc import Sequence
from typing import Any, NamedTuple

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.yaml_errors import YamlError
from appsetctl.golang.yaml_quick import load_quickly
from appsetctl.golang.yaml_quick_lines import Unusual

__all__ = ["Loaded", "YamlError", "decode", "load_first", "load_fully", "load_only"]

MAX_VALUES = 1_000_000
_VALUES_IN_A_DOCUMENT = 20  # What starting one costs.


class Loaded(NamedTuple):
    value: Any
    faults: Sequence[YamlError] = ()  # What parses, but cannot become JSON.
    duplicates: Sequence[tuple[str, int]] = ()  # Repeated keys, and their lines.


def load_first(text: str | bytes) -> Any:
    """The first document; what follows it is not read. Raises YamlError or BeyondReach."""
    text = decode(text) if isinstance(text, bytes) else text.removeprefix("\ufeff")
    check_value_count(text, MAX_VALUES)
    loaded = _load(text, only=False)
    if loaded.faults:
        raise loaded.faults[0]
    return loaded.value


def load_only(text: str) -> Loaded:
    """A text that holds at most one document, with its faults noted and not raised."""
    return _load(text, only=True)


def check_value_count(text: str, limit: int) -> None:
    """Time and memory grow with the values of a text, not with its length."""
    if len(text) * _VALUES_IN_A_DOCUMENT > limit and _count_values(text) > limit:
        raise BeyondReach(f"it has more than {limit:,} values, which is the limit")


def _count_values(text: str) -> int:
    """An estimate from the punctuation, since it must come before parsing."""
    documents = text.count("\n---") + text.count("\n...")
    return sum(map(text.count, ("\n", "\r", ",", "[", "{", "- "))) + documents * _VALUES_IN_A_DOCUMENT


def steps_to_parse(text: str) -> float:
    return 3 * _count_values(text) + len(text) / 50


def decode(content: bytes) -> str:
    """UTF-8, or UTF-16 if a byte order mark says so."""
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16") if utf16 else content.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise YamlError(f"found bytes that are not {'UTF-16' if utf16 else 'UTF-8'}", line) from None


def _load(text: str, *, only: bool) -> Loaded:
    try:
        return Loaded(load_quickly(text.replace("\r\n", "\n")))
    except Unusual:
        return load_fully(text, only=only)


def load_fully(text: str, *, only: bool) -> Loaded:
    """With ruamel.yaml's parser, which takes all of YAML and names each mistake."""
    from appsetctl.golang.yaml_builder import Builder
    from appsetctl.golang.yaml_events import consume

    built = consume(text, lambda events: Builder(events).expect_end() if only else Builder(events))
    return Loaded(built.value, built.faults, built.duplicates)
