"""Go's values in Python.

`None`, `bool`, `int`, `float` (float64), `str`, `list` (`[]any`) and `dict` (`map[string]any`) stand for
themselves. A string's invalid UTF-8 is held as surrogate escapes. The classes here mark the other Go
types that a template can tell apart.
"""

from typing import Any


class StringMap(dict[str, str]):
    """`map[string]string`"""


class StringList(list[str]):
    """`[]string`"""


class NilStringList(StringList):
    """A nil `[]string`: it prints as `[]`, but is `null` in JSON."""


class MapList(list[dict[str, Any]]):
    """`[]map[string]any`"""


class NilMapList(MapList):
    """A nil `[]map[string]any`."""
