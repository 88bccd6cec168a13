import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.errors import GoError
from appsetctl.golang.time import SECOND, UTC, ZERO_TIME, Duration, Location, Time, parse_duration
from appsetctl.golang.time_parse import parse_time
from appsetctl.golang.time_zones import load_location

RFC_3339 = "2006-01-02T15:04:05.999999999Z07:00"


@pytest.mark.parametrize(
    ("zone", "text"),
    [
        ("Europe/Berlin", "Tue Nov 14 11:13PM CET +0100"),
        ("Nowhere", "Tue Nov 14 10:13PM UTC +0000"),
        ("../zones", "Tue Nov 14 10:13PM UTC +0000"),
    ],
)
def test_formats_in_a_zone(zone, text):
    assert Time(1_700_000_000 * SECOND, load_location(zone)).format("Mon Jan _2 3:04PM MST -0700") == text


@pytest.mark.parametrize("text", ["2023-02-29", "2024-13-01", "2024-1-01", "2024-01-01 ", "٢٠٢٤-01-01"])
def test_refuses_what_is_no_date(text):
    with pytest.raises(GoError, match="is not a time of the layout"):
        parse_time("2006-01-02", text)


@given(
    st.integers(ZERO_TIME.nanoseconds, 250_000_000_000 * SECOND),
    st.sampled_from([UTC, Location("", "", 20700)]),
)
def test_a_formatted_time_reads_back(nanoseconds, location):
    assert parse_time(RFC_3339, Time(nanoseconds, location).format(RFC_3339)).nanoseconds == nanoseconds


@given(st.integers(-(2**63), 2**63 - 1))
def test_a_printed_duration_reads_back(nanoseconds):
    assert parse_duration(Duration(nanoseconds).string()) == nanoseconds
