"""ruamel.yaml's Python parser, set up to accept what Go accepts."""

from collections.abc import Callable
from typing import Any

from ruamel.yaml import YAML


def pure_events(text: str) -> Callable[[], Any]:
    yaml = YAML(typ="safe", pure=True)
    yaml.version = (1, 1)
    events = yaml.parse(text)
    return lambda: next(events)
