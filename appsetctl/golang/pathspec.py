"""One pathspec of `git ls-files`: by default, what a git generator's `files` pattern is."""

import posixpath
import re
from functools import lru_cache

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.glob_automaton import ANYTHING, Automaton, BadPattern, Either, Token, check_length
from appsetctl.golang.wildmatch import as_bytes, literal_tokens, wildmatch_tokens

_SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}
_RESERVED_FOR_MAGIC = "\"#%&',-;<=>@_`~"
_LONG_MAGIC = {"top", "literal", "glob", "icase", "exclude"}


class Pathspec:
    """pathspec = [":(" word {"," word} ")" | ":" {sign} [":"]] pattern"""

    def __init__(self, text: str) -> None:
        check_length(text)
        magic, pattern = _split_magic(text)
        if {"literal", "glob"} <= magic:
            raise BadPattern("'literal' and 'glob' are incompatible")
        if "top" not in magic:
            pattern = _normalise(pattern)
        ignore_case = "icase" in magic
        self._pattern = pattern
        self.excludes = "exclude" in magic
        self.literal_prefix = pattern if "literal" in magic else re.split(r"[*?\[\\]", pattern)[0]

        # Even a pattern with wildcards is first tried as the plain name of a file or a folder.
        below: Token = ANYTHING if pattern[-1:] in ("", "/") else Either([[], ["/", ANYTHING]])
        options = [[*literal_tokens(pattern, ignore_case=ignore_case), below]]
        if wild := pattern[len(self.literal_prefix) :]:
            options.append(
                literal_tokens(self.literal_prefix, ignore_case=ignore_case)
                + wildmatch_tokens(wild, pathname="glob" in magic, ignore_case=ignore_case)
            )
        self._automaton = Automaton([Either(options)])

    def matches(self, path: str) -> bool:
        return self._automaton.matches(as_bytes(path)) != self.excludes

    def names_folder(self, path: str) -> bool:
        """`name/` also matches a submodule, which git otherwise lists like a file."""
        return not self.excludes and self._pattern == path + "/"

    def may_match_below(self, directory: str) -> bool:
        return self.excludes or self._automaton.may_match_below(as_bytes(directory))


@lru_cache(maxsize=1024)
def compile_pathspec(text: str) -> Pathspec:
    """Raises BadPattern where git dies."""
    return Pathspec(text)


def _split_magic(text: str) -> tuple[set[str], str]:
    if "\0" in text:
        raise BadPattern("a pathspec cannot hold a NUL")
    if text.startswith(":("):
        words, closed, pattern = text[2:].partition(")")
        if not closed:
            raise BadPattern("Missing ')' at the end of pathspec magic")
        magic = set(words.split(",")) - {""}
        for word in sorted(magic - _LONG_MAGIC):
            if word == "attr" or word.startswith(("attr:", "prefix:")):
                raise BeyondReach(f"the pathspec magic {word!r} is not modelled")
            raise BadPattern(f"Invalid pathspec magic {word!r}")
        return magic, pattern
    if not text.startswith(":"):
        return set(), text
    pattern = text[1:].lstrip("".join(_SHORT_MAGIC))
    if pattern and pattern[0] in _RESERVED_FOR_MAGIC:
        raise BadPattern(f"Unimplemented pathspec magic {pattern[0]!r}")
    return {_SHORT_MAGIC[sign] for sign in text[1 : len(text) - len(pattern)]}, pattern.removeprefix(":")


def _normalise(pattern: str) -> str:
    cleaned = posixpath.normpath(pattern)
    if cleaned.partition("/")[0] in ("", ".."):
        raise BadPattern(f"{pattern!r} is outside repository")
    if cleaned == ".":
        return ""
    return cleaned + "/" if pattern.rpartition("/")[2] in ("", ".", "..") else cleaned
