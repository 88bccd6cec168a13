"""Times and durations."""

import time as clock
from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.strconv import MAX_INT64, MIN_INT64, parse_int64_or_nearest
from appsetctl.golang.time import HOUR, LOCAL, MINUTE, SECOND, UTC, ZERO_TIME, Duration, Time, parse_duration
from appsetctl.golang.time_parse import parse_time
from appsetctl.golang.values import Int64, wrap_int64
from appsetctl.gotemplate.functions.registry import Cost, function
from appsetctl.gotemplate.run import Run

_DATES = Cost(40, 4, 0)
_DATE_LAYOUT = "2006-01-02"
_ROUND_UNITS = {
    "y": 365 * 24 * HOUR,
    "mo": 30 * 24 * HOUR,
    "d": 24 * HOUR,
    "h": HOUR,
    "m": MINUTE,
    "s": SECOND,
}


def _read_clock(run: Run, name: str) -> Time:
    run.notice(name)
    return Time(clock.time_ns(), LOCAL)


def _instant(run: Run, name: str, value: Any) -> Time:
    """Anything but a time or an integer means now: even a date in a string, or a number from YAML."""
    if type(value) in (int, Int64):
        return Time(value * SECOND, LOCAL)
    return value if isinstance(value, Time) else _read_clock(run, name)


def _format(time: Time, layout: str, zone: str) -> str:
    if zone in ("", "UTC", "Local"):
        return Time(time.nanoseconds, UTC).format(layout)
    from appsetctl.golang.time_zones import load_location

    return Time(time.nanoseconds, load_location(zone)).format(layout)


def between(earlier: Time, later: Time) -> Duration:
    return Duration(max(MIN_INT64, min(later.nanoseconds - earlier.nanoseconds, MAX_INT64)))


def round_duration(duration: int, unit: int) -> Duration:
    size = (abs(duration) + unit // 2) // unit * unit if unit > 0 else abs(duration)
    return Duration(max(-size, MIN_INT64) if duration < 0 else min(size, MAX_INT64))


@function("now")
def now(run: Run) -> Time:
    return _read_clock(run, "now")


@function("ago", _DATES)
def ago(run: Run, value: Any) -> str:
    return round_duration(between(_instant(run, "ago", value), _read_clock(run, "ago")), SECOND).string()


@function("date", _DATES)
def date(run: Run, layout: str, value: Any) -> str:
    return _format(_instant(run, "date", value), layout, "Local")


@function("dateInZone date_in_zone", _DATES)
def date_in_zone(run: Run, layout: str, value: Any, zone: str) -> str:
    return _format(_instant(run, "dateInZone", value), layout, zone)


@function("htmlDate", _DATES)
def html_date(run: Run, value: Any) -> str:
    return _format(_instant(run, "htmlDate", value), _DATE_LAYOUT, "Local")


@function("htmlDateInZone", _DATES)
def html_date_in_zone(run: Run, value: Any, zone: str) -> str:
    return _format(_instant(run, "htmlDateInZone", value), _DATE_LAYOUT, zone)


function("mustToDate", _DATES)(parse_time)


@function("toDate", _DATES)
def to_date(layout: str, text: str) -> Time:
    try:
        return parse_time(layout, text)
    except GoError:
        return ZERO_TIME


@function("unixEpoch")
def unix_epoch(time: Time) -> str:
    return str(time.nanoseconds // SECOND)


@function("mustDateModify must_date_modify", _DATES)
def must_modify(change: str, time: Time) -> Time:
    return Time(time.nanoseconds + parse_duration(change), time.location)


@function("dateModify date_modify", _DATES)
def modify(change: str, time: Time) -> Time:
    try:
        return must_modify(change, time)
    except GoError:
        return time


@function("duration")
def duration_of_seconds(value: Any) -> str:
    """Takes a string or an int64; a plain int counts as 0."""
    seconds = (
        parse_int64_or_nearest(value) if isinstance(value, str) else value if type(value) is Int64 else 0
    )
    return Duration(wrap_int64(seconds * SECOND)).string()


@function("durationRound", _DATES)
def rough_duration(run: Run, value: Any) -> str:
    if isinstance(value, Time):
        size = abs(between(value, _read_clock(run, "durationRound")))
    elif isinstance(value, str):
        try:
            size = abs(parse_duration(value))
        except GoError:
            size = 0
    else:
        size = abs(value) if type(value) is Int64 else 0
    return next((f"{size // length}{unit}" for unit, length in _ROUND_UNITS.items() if size > length), "0s")
