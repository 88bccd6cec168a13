import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.limits import Budget
from appsetctl.golang.regexp import compile_regexp


def found(pattern, text):
    return [text[match[0] : match[1]] for match in compile_regexp(pattern).find_all(text, Budget())]


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        ("a*", "baab", ["", "aa", ""]),
        ("a$", "a\n", []),
        (r"\d\w", "1é 2a ٣a", ["2a"]),
        (r"\pL+", "größe 12", ["größe"]),
        (r"\p{Greek}+|[[:upper:]]", "αβ aB", ["αβ", "B"]),
        ("(?i)k", "kK\u212a", ["k", "K", "\u212a"]),
        ("(?U)a+", "aa", ["a", "a"]),
        ("a{,2}", "aa a{,2}", ["a{,2}"]),
        (r"\Q.*\E", "a.*", [".*"]),
    ],
)
def test_finds(pattern, text, matches):
    assert found(pattern, text) == matches


@pytest.mark.parametrize(
    "pattern",
    ["(?=a)", "(?<!a)b", r"(a)\1", "a**", "a++", "(", ")", "[a", "[b-a]", r"\Z", "(a{40}){40}", r"\p{X}"],
)
def test_refuses_what_re2_refuses(pattern):
    with pytest.raises(GoError, match="invalid regular expression"):
        compile_regexp(pattern)


def test_nested_repeats_take_steps_in_proportion_to_the_text():
    budget = Budget()
    budget.steps = 20_000
    assert not compile_regexp("^(a+)+(a*)*b").matches("a" * 1000, budget)


@pytest.mark.parametrize(
    ("pattern", "text", "reason"),
    [
        ("a" * 10_001, "", "10,000 characters"),
        ("a{1000}" * 21, "", "20,000 parts"),
        ("(" * 101 + ")" * 101, "", "100 deep"),
        ("(?:é|a?){900}x", "é" * 10_000, "3,000,000 steps"),
        (r"\p{Han}", "€", "script of U\\+20AC"),
    ],
    ids=["length", "size", "depth", "steps", "script"],
)
def test_limits(pattern, text, reason):
    with pytest.raises(BeyondReach, match=reason):
        compile_regexp(pattern).matches(text)


COMMON_SYNTAX = st.recursive(
    st.sampled_from(["a", "b", ".", "[^a]", "a+", "b*?", "a{1,2}"]),
    lambda inner: st.builds(str.format, st.sampled_from(["{}{}", "({}|{})", "(?:{}{}b)*"]), inner, inner),
    max_leaves=5,
)


@given(COMMON_SYNTAX, st.text("abc", max_size=8))
def test_the_first_match_is_the_one_that_python_finds(pattern, text):
    assert found(pattern, text)[:1] == [match[0] for match in re.finditer(pattern, text)][:1]


@given(st.text("ab()[]{}|*+?^$\\-,:1PpQEix<>"))
def test_no_pattern_raises_anything_but_its_own_error(pattern):
    with contextlib.suppress(GoError):
        assert compile_regexp(pattern).matches("ab") in (True, False)
