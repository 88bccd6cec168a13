"""Expected values come from Go's path.Match, doublestar v4, gobwas/glob 0.2.3 and git."""

import subprocess
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appsetctl.golang.doublestar import Doublestar
from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.glob_automaton import BadPattern
from appsetctl.golang.path_match import PathPattern
from appsetctl.golang.pathspec import Pathspec
from appsetctl.golang.wildcard import wildcard_matches
from tests.support.real_git import git
from tests.support.repositories import Repository


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("apps/*", "apps/cart", True),
        ("apps/*", "apps/cart/base", False),
        ("apps/**", "apps/cart/base", False),
        ("apps/", "apps", False),
        ("a?c", "aéc", True),
        ("a?c", "a/c", False),
        ("a[^x]c", "a/c", True),
        ("[!a]", "!", True),
        ("[a-c][\\]]", "b]", True),
        ("{a,b}", "a", False),
        ("\\*", "*", True),
        ("o*[^x]*s", "ops/dns", False),
    ],
)
def test_path_match(pattern, path, expected):
    assert PathPattern(pattern).matches(path) is expected


@pytest.mark.parametrize("pattern", ["[", "[]", "[]a]", "[^]", "[a-]", "[-a]", "a\\"])
def test_malformed_path_pattern(pattern):
    with pytest.raises(BadPattern):
        PathPattern(pattern)


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("apps/**/a.yaml", "apps/a.yaml", True),
        ("apps/**/a.yaml", "apps/x/y/a.yaml", True),
        ("apps/*.yaml", "apps/x/a.yaml", False),
        ("apps/a**.yaml", "apps/a/b.yaml", False),
        ("{apps/{x,y},ops}/a", "apps/y/a", True),
        ("a{,-prod}.yaml", "a.yaml", True),
        ("{,apps}/a", "a", False),
        ("[!a]", "b", True),
        ("/x/../apps/a/", "apps/a", True),
    ],
)
def test_doublestar(pattern, path, expected):
    assert Doublestar(pattern).matches(path) is expected


@pytest.mark.parametrize("pattern", ["{a", "*}", "[]", "[a", "*\\"])
def test_malformed_doublestar(pattern):
    with pytest.raises(BadPattern):
        Doublestar(pattern)


@pytest.mark.parametrize(
    ("pattern", "text", "separators", "expected"),
    [
        ("*.yaml", "a/b.yaml", "", True),
        ("*.yaml", "a/b.yaml", "/", False),
        ("**.yaml", "a/b.yaml", "/", True),
        ("{*.yaml,*.yml}", "a.yml", "", True),
        ("{a,{b,c}d}", "cd", "", True),
        ("a,b}", "a,b}", "", True),
        ("a?c", "a/c", "/", False),
        ("[!a-c]x", "dx", "", True),
        ("[abc]", "b", "", True),
        ("[a-cx]", "x", "", False),
        ("[a", "[a", "", False),
        ("\\*", "*", "", True),
        ("apps/**/a.yaml", "apps/a.yaml", "/", True),
    ],
)
def test_wildcard(pattern, text, separators, expected):
    assert wildcard_matches(pattern, text, separators) is expected


FILES = ["Top.yaml", "apps/[x].yaml", "apps/a.yaml", "apps/b/c/a.yaml", "apps/é.yaml", "ops/1.json"]
PATHSPECS = {
    "apps/b": [3],
    "./ops/../ops/": [5],
    ".": [0, 1, 2, 3, 4, 5],
    "*a.yaml": [2, 3],
    "apps/**/a.yaml": [3],
    ":(glob)apps/**/a.yaml": [2, 3],
    ":(glob)*.yaml": [0],
    "apps/?.yaml": [2],
    "apps/??.yaml": [4],
    "apps/[x].yaml": [1],
    "*/[[:digit:]].json": [5],
    "*/[[:nothing:]].json": [],
    "apps/[!]b-z].yaml": [2],
    ":(icase)tOP.*": [0],
    ":(literal)*": [],
    ":!apps": [0, 5],
    ":/ops": [5],
    "{apps,ops}/*": [],
    "/apps": None,
    "../apps": None,
    ":(globe)a": None,
    ":(glob": None,
    ":(glob,literal)a": None,
    ":#a": None,
}


@pytest.mark.parametrize(("text", "indexes"), PATHSPECS.items())
def test_pathspec(text, indexes):
    if indexes is None:
        with pytest.raises(BadPattern):
            Pathspec(text)
    else:
        assert list(filter(Pathspec(text).matches, FILES)) == [FILES[index] for index in indexes]


def test_git_agrees_with_the_pathspec_table(tmp_path):
    Repository(tmp_path).write(dict.fromkeys(FILES, "")).commit()
    for text, indexes in PATHSPECS.items():
        try:
            listed = [
                FILES.index(name) for name in git(tmp_path, "ls-files", "-z", "--", text).split("\0")[:-1]
            ]
        except subprocess.CalledProcessError:
            listed = None
        assert listed == indexes, text


MATCHERS = [
    lambda pattern, text: PathPattern(pattern).matches(text),
    lambda pattern, text: Doublestar(pattern).matches(text),
    lambda pattern, text: Pathspec(pattern).matches(text),
    wildcard_matches,
]


@pytest.mark.parametrize("matches", MATCHERS)
def test_many_stars_do_not_backtrack(matches):
    assert not matches("*a" * 100 + "b", "a" * 250)


@pytest.mark.parametrize("matches", MATCHERS)
def test_pattern_length_is_limited(matches):
    with pytest.raises(BeyondReach, match="longer than"):
        matches("a" * 5000, "a")


def test_steps_are_limited():
    with pytest.raises(BeyondReach, match="steps"):
        wildcard_matches("*?" * 2000, "a" * 4000)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("{a,b}" * 20, "alternatives"),
        ("{" * 50 + "}" * 50, "nested"),
        ("{a,b}" * 9 + "a" * 999, "characters"),
    ],
)
def test_braces_are_limited(pattern, reason):
    with pytest.raises(BeyondReach, match=reason):
        Doublestar(pattern)


PATTERNS = st.lists(st.sampled_from([*"ab/*?[]^!-\\{},.:é", "**", ":(glob)", "[:alpha:]"]), max_size=8).map(
    "".join
)
PATHS = st.lists(st.sampled_from(["a", "b", "ab", "é"]), min_size=1, max_size=3).map("/".join)


@given(PATTERNS, PATHS, PATHS)
def test_a_directory_that_holds_a_match_is_never_skipped(pattern, directory, rest):
    wildcard_matches(pattern, rest, "/")
    for dialect in (PathPattern, Doublestar, Pathspec):
        with suppress(BadPattern, BeyondReach):
            compiled = dialect(pattern)
            assert compiled.may_match_below(directory) or not compiled.matches(f"{directory}/{rest}")
