"""What every glob dialect compiles to: an automaton that reads each character once."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach, GoError

MAX_PATTERN_LENGTH = 4096
MAX_BRACE_DEPTH = 32
MAX_STEPS = 2_000_000


class BadPattern(GoError):
    """The pattern is malformed."""


class OneOf(NamedTuple):
    """One character within the inclusive ranges, or outside them all if `negated`."""

    ranges: tuple[tuple[str, str], ...]
    negated: bool = False

    def allows(self, character: str) -> bool:
        return any(low <= character <= high for low, high in self.ranges) != self.negated


class Repeat(NamedTuple):
    """Any number of these characters, none included."""

    characters: OneOf


class Either(NamedTuple):
    options: Sequence[Sequence["Token"]]


# A string is one literal character.
Token: TypeAlias = str | OneOf | Repeat | Either


def any_but(characters: str) -> OneOf:
    return OneOf(tuple((character, character) for character in characters), negated=True)


NOT_SLASH = any_but("/")
ANYTHING = Repeat(any_but(""))
WITHIN_SEGMENT = Repeat(NOT_SLASH)
ANY_FOLDERS = Either([[], [ANYTHING, "/"]])


def check_length(pattern: str) -> None:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise BeyondReach(f"a pattern is longer than {MAX_PATTERN_LENGTH:,} characters")


class Automaton:
    """A state is the set of places in the pattern that the text so far can reach, as bits.

    State 0 is dead: no longer text can match. That lets a walk over a tree skip whole folders.
    """

    _END = 1

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._places: list[tuple[str | OneOf, int]] = [(OneOf(()), 0)]
        self._moves: dict[tuple[int, str], int] = {}
        self._steps = 0
        self.start = self._link(tokens, self._END)
        allowance().spend(len(self._places))

    def advance(self, state: int, text: str) -> int:
        moves = self._moves
        for character in text:
            if not state:
                break
            try:
                state = moves[state, character]
            except KeyError:
                state = self._learn(state, character)
        return state

    def accepts(self, state: int) -> bool:
        return bool(state & self._END)

    def matches(self, text: str) -> bool:
        return self.accepts(self.advance(self.start, text))

    def may_match_below(self, directory: str) -> bool:
        return self.advance(self.start, directory + "/") > self._END

    def _link(self, tokens: Sequence[Token], following: int) -> int:
        for token in reversed(tokens):
            if isinstance(token, Either):
                entry = 0
                for option in token.options:
                    entry |= self._link(option, following)
            elif isinstance(token, Repeat):
                entry = 1 << len(self._places) | following
                self._places.append((token.characters, entry))
            else:
                entry = 1 << len(self._places)
                self._places.append((token, following))
            following = entry
        return following

    def _learn(self, state: int, character: str) -> int:
        reached, rest, earlier = 0, state, self._steps
        while rest:
            place = rest.bit_length() - 1
            rest ^= 1 << place
            wanted, following = self._places[place]
            if isinstance(wanted, str):
                self._steps += 1
                allowed = wanted == character
            else:
                self._steps += 1 + len(wanted.ranges)
                allowed = wanted.allows(character)
            if allowed:
                reached |= following
        if self._steps > MAX_STEPS:
            raise BeyondReach(f"a pattern takes more than {MAX_STEPS:,} steps to match")
        allowance().spend(self._steps - earlier)
        self._moves[state, character] = reached
        return reached
