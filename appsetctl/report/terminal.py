"""What an output stream can show."""

import os
import sys
from typing import NamedTuple, TextIO

_NARROWEST = 20


class Terminal(NamedTuple):
    color: bool = False
    width: int | None = None  # None: lines are never wrapped, so that grep works.
    unicode: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> "Terminal":
        interactive = stream.isatty()
        encoding = (getattr(stream, "encoding", None) or "utf-8").lower()
        return cls(_color(interactive), _width(stream) if interactive else None, encoding.startswith("utf"))


def _color(interactive: bool) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if forced := os.environ.get("FORCE_COLOR"):
        return forced.lower() not in ("0", "false")
    if not interactive or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from rich.console import detect_legacy_windows

        return not detect_legacy_windows()
    return True


def _width(stream: TextIO) -> int | None:
    try:
        columns = int(os.environ.get("COLUMNS", ""))
    except ValueError:
        columns = 0
    if columns <= 0:
        try:
            columns = os.get_terminal_size(stream.fileno()).columns
        except (OSError, ValueError):
            return None
    return max(columns, _NARROWEST) if columns else None
