import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.fmt import format_value
from appsetctl.golang.fmt_printf import sprintf
from appsetctl.golang.strconv import parse_float, parse_int64, quote, unquote
from appsetctl.golang.utf8 import from_bytes
from appsetctl.golang.values import StringList


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (999999.0, "999999"),
        (1000000.0, "1e+06"),
        (0.0001, "0.0001"),
        (0.00001, "1e-05"),
        (-0.0, "-0"),
        (12345678, "12345678"),
        ({"b": [True, None], "a": {}}, "map[a:map[] b:[true <nil>]]"),
    ],
)
def test_format_value(value, text):
    assert format_value(value) == text


@pytest.mark.parametrize(
    ("layout", "values", "text"),
    [
        ("%d", [3.0], "%!d(float64=3)"),
        ("%05s|%-5d|%+.2e", ["é", 1, 1234.5], "0000é|1    |+1.23e+03"),
        ("%[2]v %v", [1, 2], "2 %!v(MISSING)"),
        ("%*d", [3, 1, "x"], "  1%!(EXTRA string=x)"),
        ("%q %#v", [StringList(["a"])] * 2, '["a"] []string{"a"}'),
        ("%x % X", [0.75, "hi"], "0x1.8p-01 68 69"),
        ("100%", [], "100%!(NOVERB)"),
    ],
)
def test_sprintf(layout, values, text):
    assert sprintf(layout, values) == text


@pytest.mark.parametrize(
    ("text", "number"),
    [("0x_1f", 31), ("-017", -15), ("1_0", 10), ("08", None), ("1_", None), (" 1", None), ("9" * 5000, None)],
    ids=lambda value: str(value)[:10],
)
def test_integers_with_prefixes(text, number):
    assert parse_int64(text, base=0) == number


@given(st.floats(allow_nan=False))
def test_a_printed_float_reads_back(number):
    assert parse_float(format_value(number)) == number


@given(st.text() | st.binary().map(from_bytes))
def test_a_quoted_string_reads_back(text):
    assert unquote(quote(text)) == text
