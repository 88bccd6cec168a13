"""Named time zones, from the tzdata package, so that every machine gives the same answer."""

import re
from datetime import UTC as PYTHON_UTC
from datetime import datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from appsetctl.golang.time import SECOND, UTC, Location, midnight

_EARLIEST, _LATEST = midnight(1600, 1, 1) // SECOND, midnight(2400, 1, 1) // SECOND
_CYCLE = (midnight(2400, 1, 1) - midnight(2000, 1, 1)) // SECOND


class _NamedLocation(Location):
    def __init__(self, name: str) -> None:
        super().__init__(name, "")
        with files("tzdata.zoneinfo").joinpath(name).open("rb") as file:
            self._rules = ZoneInfo.from_file(file)

    def zone_at(self, seconds: int) -> tuple[str, int]:
        within_range = (
            max(seconds, _EARLIEST) if seconds < _LATEST else _LATEST + (seconds - _LATEST) % _CYCLE
        )
        instant = datetime(1970, 1, 1, tzinfo=PYTHON_UTC) + timedelta(seconds=within_range)
        local = instant.astimezone(self._rules)
        return local.tzname() or "", (local.utcoffset() or timedelta()) // timedelta(seconds=1)


@cache
def _named_location(name: str) -> Location:
    return _NamedLocation(name)


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text("ascii").split())


def load_location(name: str) -> Location:
    """UTC stands in for a name that is not known. Go opens the name as a path."""
    name = re.sub(r"(?<![^/])\./+|(?<=/)/+", "", name)
    return _named_location(name) if name in _zone_names() else UTC
