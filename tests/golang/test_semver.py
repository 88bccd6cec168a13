import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.semver import parse_constraints, parse_version


def test_versions_sort_by_precedence():
    ordered = ["0.9", "1.0.0-2", "1.0.0-10", "1.0.0-rc", "1.0.0-rc.1", "v1", "1.2.0", "1.10.0"]
    assert sorted(ordered[4:] + ordered[:4], key=parse_version) == ordered
    assert parse_version("v1.0+a") == parse_version("1.0.0+b")


@pytest.mark.parametrize(
    ("constraints", "allowed", "refused"),
    [
        ("1.2.x", "1.2.9", "1.3.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("~1", "1.9.0", "2.0.0"),
        (">=1.20", "v1.20", "1.21.0-gke.1"),
        (">=1.20-0", "1.21.0-gke.1", "1.19.0"),
        (">1, !=2.1 || 0.1", "0.1.5", "2.1.3"),
        ("1 - 2", "2.9.0", "3.0.0"),
    ],
)
def test_ranges(constraints, allowed, refused):
    assert parse_constraints(constraints).allows(parse_version(allowed))
    assert not parse_constraints(constraints).allows(parse_version(refused))


@pytest.mark.parametrize("text", ["", "main", "1.2.3.4", "1.0.0-01", "1.0.0\n", "18446744073709551616"])
def test_what_is_neither_version_nor_range(text):
    with pytest.raises(GoError):
        parse_version(text)
    with pytest.raises(GoError):
        parse_constraints(text.replace("\n", "?"))


@pytest.mark.parametrize("parse", [parse_version, parse_constraints])
def test_the_length_is_limited(parse):
    with pytest.raises(BeyondReach, match="1,000 characters"):
        parse("1.0.0-" + "a" * 1000)


@given(st.text("01.xv*-+ ,|<>=!~^a"))
def test_no_range_raises_anything_but_its_own_error(text):
    with contextlib.suppress(GoError):
        assert parse_constraints(text).allows(parse_version("1.0.0-a")) in (True, False)
