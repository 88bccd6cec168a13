import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.slug import make_slug, normalize_name


@pytest.mark.parametrize(
    ("text", "options", "slug"),
    [
        ("R&D/größe", {"max_length": 0}, "randd-grosse"),
        ("a_b", {"max_length": 50, "substitutions": {"_": "-"}}, "a-b"),
        ("feature/new-cart", {"max_length": 13}, "feature-new"),
        ("feature/new-cart", {"max_length": 13, "smart_truncate": False}, "feature-new-c"),
        ("feature", {"max_length": 4}, "feat"),
        ("しちつ-объект-😀", {"max_length": 50}, "shichitsu-ob-ekt"),
    ],
)
def test_make_slug(text, options, slug):
    assert make_slug(text, **options) == slug


def test_normalize_name_cuts_before_it_trims():
    assert normalize_name("_My_App.é") == "my-app"
    assert normalize_name("-" + "a" * 300) == "a" * 252


@given(st.text())
def test_a_normalized_name_is_safe_and_stays_as_it_is(text):
    name = normalize_name(text)
    assert re.fullmatch("([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?", name)
    assert normalize_name(name) == name
