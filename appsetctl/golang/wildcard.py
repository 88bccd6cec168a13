"""gobwas/glob, as Argo CD uses it for a directory source's `include` and `exclude` and in AppProjects."""

import re
from collections.abc import Callable
from functools import lru_cache

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.glob_automaton import (
    ANYTHING,
    MAX_BRACE_DEPTH,
    Automaton,
    BadPattern,
    Either,
    OneOf,
    Repeat,
    Token,
    any_but,
    check_length,
)

_TOKEN = r"(?s)\*\*?|\[(!?+)(?:(.)-(.)|(?!.-)((?:\\.|[^\\\]])++))\]|\\.?|[^\[]"


def wildcard_matches(pattern: str, text: str, separators: str = "") -> bool:
    """`*` and `?` stop at the separators; `**` does not. A malformed pattern matches nothing."""
    return _compile(pattern, separators)(text)


@lru_cache(maxsize=1024)
def _compile(pattern: str, separators: str) -> Callable[[str], bool]:
    check_length(pattern)
    try:
        tokens = _parse(pattern, separators)
    except BadPattern:
        return lambda text: False
    literals = [token for token in tokens if isinstance(token, str)]
    if len(literals) == len(tokens) - 1 and ANYTHING in tokens:
        # The library checks the two ends apart, so they may overlap: `a/**/b` matches `a/b`.
        star = tokens.index(ANYTHING)
        prefix, suffix = "".join(literals[:star]), "".join(literals[star:])
        return lambda text: text.startswith(prefix) and text.endswith(suffix)
    return Automaton(tokens).matches


def _parse(pattern: str, separators: str) -> list[Token]:
    """pattern = { "*" | "**" | "?" | class | "{" pattern {"," pattern} "}" | ["\\"] character }"""
    whole: list[Token] = []
    open_braces: list[list[list[Token]]] = []  # The end of the pattern closes those that are left.
    position = 0
    next_token = re.compile(_TOKEN).match
    while position < len(pattern):
        found = next_token(pattern, position)
        if found is None:
            raise BadPattern("malformed character class")
        position = found.end()
        current = open_braces[-1][-1] if open_braces else whole
        if found[0] == "{":
            open_braces.append([[]])
            current.append(Either(open_braces[-1]))
            if len(open_braces) > MAX_BRACE_DEPTH:
                raise BeyondReach(f"a pattern's braces are nested more than {MAX_BRACE_DEPTH} deep")
        elif found[0] == "," and open_braces:
            open_braces[-1].append([])
        elif found[0] == "}" and open_braces:
            open_braces.pop()
        elif found[0] != "\\":
            current.append(_token(found, separators))
    return whole


def _token(found: re.Match[str], separators: str) -> Token:
    """class = "[" ["!"] (character "-" character | character {character}) "]" """
    text = found[0]
    if text == "**":
        return ANYTHING
    if text == "*":
        return Repeat(any_but(separators))
    if text == "?":
        return any_but(separators)
    if text[0] != "[":
        return text[-1]
    negated, low, high, listed = found.groups()
    if listed:
        members = re.findall(r"(?s)\\?(.)", listed)
        return OneOf(tuple((member, member) for member in members), bool(negated))
    if high < low:
        raise BadPattern("a range runs backwards")
    return OneOf(((low, high),), bool(negated))
