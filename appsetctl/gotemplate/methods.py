"""The methods that a template can call on a time, a duration or a version, as in `(semver .tag).Major`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.json import marshal
from appsetctl.golang.semver import Version, check_labels
from appsetctl.golang.strconv import MAX_INT64
from appsetctl.golang.time import (
    HOUR,
    LOCAL,
    MINUTE,
    SECOND,
    UTC,
    ZERO_TIME,
    Duration,
    Location,
    Month,
    Time,
    Weekday,
    midnight,
)
from appsetctl.golang.values import ByteList, Int64, RawJson, Uint64, type_of, wrap_int64
from appsetctl.gotemplate.functions.dates import between, round_duration
from appsetctl.gotemplate.functions.registry import Cost, Function, describe

_Methods = dict[str, Callable[..., Any]]  # Each takes the receiver first; later parameters are annotated.

_COST = Cost(100, 4, 0)
_NOT_MODELLED: dict[type, tuple[str, ...]] = {
    Time: ("GoString", "GobEncode", "MarshalBinary", "AppendFormat", "AppendText", "AppendBinary"),
    Version: ("Scan", "UnmarshalJSON", "UnmarshalText"),
}


class _VersionValue(Version):
    """A version that is not behind a pointer, and so has fewer methods."""

    go_type = "semver.Version"


def _changed(version: Version, numbers: tuple[int, ...], prerelease: str = "", metadata: str = "") -> Version:
    check_labels(prerelease, metadata)
    result = _VersionValue(tuple(number % 2**64 for number in numbers), prerelease, metadata, "")
    result.original = "v" * version.original.startswith("v") + result.string()
    return result


def _set_prerelease(version: Version, prerelease: str) -> Version:
    return _changed(version, version.numbers, prerelease, version.metadata)


def _set_metadata(version: Version, metadata: str) -> Version:
    return _changed(version, version.numbers, version.prerelease, metadata)


def _comparing_versions(answer: Callable[[int], Any]) -> Callable[..., Any]:
    def method(version: Version, other: Version) -> Any:
        return answer((version > other) - (version < other))

    return method


def _equal_versions(version: Version, other: Version | None) -> bool:
    return version == other


_VERSION_VALUE: _Methods = {
    "Major": lambda v: Uint64(v.numbers[0]),
    "Minor": lambda v: Uint64(v.numbers[1]),
    "Patch": lambda v: Uint64(v.numbers[2]),
    "Prerelease": lambda v: v.prerelease,
    "Metadata": lambda v: v.metadata,
    "Value": Version.string,
    "IncMajor": lambda v: _changed(v, (v.numbers[0] + 1, 0, 0)),
    "IncMinor": lambda v: _changed(v, (v.numbers[0], v.numbers[1] + 1, 0)),
    "IncPatch": lambda v: _changed(v, (*v.numbers[:2], v.numbers[2] + (not v.prerelease))),
    "SetPrerelease": _set_prerelease,
    "SetMetadata": _set_metadata,
}
_VERSION_POINTER: _Methods = {
    "Original": lambda v: v.original,
    "Equal": _equal_versions,
    "Compare": _comparing_versions(lambda order: order),
    "LessThan": _comparing_versions(lambda order: order < 0),
    "LessThanEqual": _comparing_versions(lambda order: order <= 0),
    "GreaterThan": _comparing_versions(lambda order: order > 0),
    "GreaterThanEqual": _comparing_versions(lambda order: order >= 0),
}


def _comparing_times(answer: Callable[[Duration], Any]) -> Callable[..., Any]:
    def method(time: Time, other: Time) -> Any:
        return answer(between(other, time))

    return method


def _add(time: Time, duration: Duration) -> Time:
    return Time(time.nanoseconds + duration, time.location)


def _add_date(time: Time, years: int, months: int, days: int) -> Time:
    year, month, day, *_ = time.civil()
    shift = midnight(year + years, month + months, day + days) - midnight(year, month, day)
    if abs(time.nanoseconds + shift) > 2**62 * SECOND:
        raise BeyondReach("a date so far away overflows in Go, which is not modelled")
    return Time(time.nanoseconds + shift, time.location)


def _truncate_time(time: Time, unit: Duration) -> Time:
    excess = (time.nanoseconds - ZERO_TIME.nanoseconds) % unit if unit > 0 else 0
    return Time(time.nanoseconds - excess, time.location)


def _round_time(time: Time, unit: Duration) -> Time:
    return _truncate_time(_add(time, Duration(max(unit, 0) // 2)), unit)


def _in_location(time: Time, location: Location) -> Time:
    return Time(time.nanoseconds, location)


_TIME: _Methods = {
    "Year": lambda t: t.civil().year,
    "Month": lambda t: Month(t.civil().month),
    "Day": lambda t: t.civil().day,
    "Hour": lambda t: t.civil().hour,
    "Minute": lambda t: t.civil().minute,
    "Second": lambda t: t.civil().second,
    "Nanosecond": lambda t: t.nanoseconds % SECOND,
    "Weekday": lambda t: Weekday(t.civil().weekday),
    "YearDay": lambda t: t.civil().year_day,
    "Unix": lambda t: Int64(t.nanoseconds // SECOND),
    "UnixMilli": lambda t: Int64(wrap_int64(t.nanoseconds // 10**6)),
    "UnixMicro": lambda t: Int64(wrap_int64(t.nanoseconds // 1000)),
    "UnixNano": lambda t: Int64(wrap_int64(t.nanoseconds)),
    "IsZero": lambda t: t.nanoseconds == ZERO_TIME.nanoseconds,
    "IsDST": lambda t: False,  # A template cannot get a time in a named zone.
    "Location": lambda t: t.location,
    "UTC": lambda t: _in_location(t, UTC),
    "Local": lambda t: _in_location(t, LOCAL),
    "In": _in_location,
    "Format": Time.format,
    "Add": _add,
    "AddDate": _add_date,
    "Truncate": _truncate_time,
    "Round": _round_time,
    "Sub": _comparing_times(lambda gap: gap),
    "Before": _comparing_times(lambda gap: gap < 0),
    "After": _comparing_times(lambda gap: gap > 0),
    "Equal": _comparing_times(lambda gap: gap == 0),
    "Compare": _comparing_times(lambda gap: (gap > 0) - (gap < 0)),
}


def _whole_units(duration: int, unit: int) -> int:
    return -(-duration // unit) if duration < 0 else duration // unit


def _in_units(duration: int, unit: int) -> float:
    whole = _whole_units(duration, unit)
    return whole + (duration - whole * unit) / unit


def _truncate_duration(duration: Duration, unit: Duration) -> Duration:
    return Duration(_whole_units(duration, unit) * unit) if unit > 0 else duration


def _round_duration(duration: Duration, unit: Duration) -> Duration:
    return round_duration(duration, unit)


_DURATION: _Methods = {
    "Hours": lambda d: _in_units(d, HOUR),
    "Minutes": lambda d: _in_units(d, MINUTE),
    "Seconds": lambda d: _in_units(d, SECOND),
    "Milliseconds": lambda d: Int64(_whole_units(d, 10**6)),
    "Microseconds": lambda d: Int64(_whole_units(d, 1000)),
    "Nanoseconds": lambda d: Int64(d),
    "Abs": lambda d: Duration(min(abs(d), MAX_INT64)),
    "Truncate": _truncate_duration,
    "Round": _round_duration,
}

_STRING: _Methods = {"String": lambda value: value.string()}
_TO_JSON: _Methods = {"MarshalJSON": lambda value: ByteList.of(marshal(value).encode())}
_TO_TEXT: _Methods = _STRING | _TO_JSON | {"MarshalText": lambda value: ByteList.of(value.as_json().encode())}
_METHODS_OF: dict[type, _Methods] = {
    Version: _VERSION_VALUE | _VERSION_POINTER | _TO_TEXT,
    _VersionValue: _VERSION_VALUE | _TO_TEXT,
    Time: _TIME | _TO_TEXT,
    Duration: _DURATION | _STRING,
    RawJson: _TO_JSON,
}


def find_method(receiver: Any, name: str) -> Function | None:
    method = _METHODS_OF.get(type(receiver), _STRING).get(name)
    if method:
        return describe(method, _COST, is_method=True)._replace(implementation=partial(method, receiver))
    if name in _NOT_MODELLED.get(type(receiver), ()):
        raise BeyondReach(f"the method {name} of {type_of(receiver)} is not modelled")
    return None
