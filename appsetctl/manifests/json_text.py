"""Strict JSON, read into the same values as YAML is."""

import json
import re
from typing import Any, NoReturn

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.yaml_errors import MAX_DEPTH
from appsetctl.golang.yaml_scalars import json_number

_SPACE = re.compile(r"[ \t\r\n]*")


def _refuse_constant(_: str) -> NoReturn:
    raise GoError("JSON has no infinity or NaN")


_DECODER = json.JSONDecoder(
    parse_float=lambda text: json_number(float(text)), parse_constant=_refuse_constant
)


def read_values(text: str) -> list[tuple[Any, int, int]]:
    """Each of the text's values, with its start and end. Raises JSONDecodeError or BeyondReach."""
    values = []
    has_surrogates = re.search(r"\\u[dD][89a-fA-F]", text) is not None
    start = _skip_space(text, 0)
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise _too_deep() from None
        except json.JSONDecodeError:
            raise
        except (GoError, ValueError):
            raise json.JSONDecodeError("a number is out of range", text, start) from None
        _check_depth(value)
        values.append((_without_surrogates(value) if has_surrogates else value, start, end))
        start = _skip_space(text, end)
    return values


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_surrogates(item) for item in value]
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _check_depth(value: Any) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> BeyondReach:
    return BeyondReach(f"JSON is nested more than {MAX_DEPTH} levels deep")
