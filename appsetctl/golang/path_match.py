"""Go's `path.Match`, which a git generator's `directories` use."""

import re
from functools import lru_cache

from appsetctl.golang.glob_automaton import (
    NOT_SLASH,
    WITHIN_SEGMENT,
    Automaton,
    BadPattern,
    OneOf,
    Token,
    check_length,
)

_MEMBER = r"(\\.|[^\\\]-])"
_RANGE = rf"{_MEMBER}(?:-{_MEMBER})?"
_TOKEN = rf"(?s)\*+|\[\^?+(?:{_RANGE})++\]|\\.|[^\\\[]"


class PathPattern:
    """pattern = { "*" | "?" | "[" ["^"] range {range} "]" | "\\" character | character }"""

    def __init__(self, pattern: str) -> None:
        check_length(pattern)
        tokens = _parse(pattern)
        self._automaton = Automaton(tokens)
        self._has_class = "[" in pattern
        self._chunks: list[list[str | OneOf]] = [[]]
        for token in tokens:
            if isinstance(token, str | OneOf):
                self._chunks[-1].append(token)
            else:
                self._chunks.append([])

    def matches(self, path: str) -> bool:
        return self._automaton.matches(path) and (not self._has_class or self._fits_leftmost(path))

    def may_match_below(self, directory: str) -> bool:
        return self._automaton.may_match_below(directory)

    def _fits_leftmost(self, path: str) -> bool:
        """Go never goes back on what stands between two stars, which shows when a class matches a slash."""
        position = len(self._chunks[0])
        for chunk in self._chunks[1:-1]:
            while not _fits(chunk, path[position : position + len(chunk)]):
                if path[position : position + 1] in ("", "/"):
                    return False
                position += 1
            position += len(chunk)
        return "/" not in path[position : len(path) - len(self._chunks[-1])]


@lru_cache(maxsize=1024)
def compile_path_pattern(pattern: str) -> PathPattern:
    """Raises BadPattern."""
    return PathPattern(pattern)


def _fits(chunk: list[str | OneOf], text: str) -> bool:
    return len(chunk) == len(text) and all(
        token == character if isinstance(token, str) else token.allows(character)
        for token, character in zip(chunk, text, strict=True)
    )


def _parse(pattern: str) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    next_token = re.compile(_TOKEN).match
    while position < len(pattern):
        found = next_token(pattern, position)
        if found is None:
            raise BadPattern("syntax error in pattern")
        position = found.end()
        tokens.append(_token(found[0]))
    return tokens


def _token(text: str) -> Token:
    if text[0] == "*":
        return WITHIN_SEGMENT
    if text == "?":
        return NOT_SLASH
    if text[0] == "[":
        negated = text[1] == "^"
        ranges = re.findall(_RANGE, text[1 + negated : -1], re.DOTALL)
        return OneOf(tuple((low[-1], (high or low)[-1]) for low, high in ranges), negated)
    return text[-1]
