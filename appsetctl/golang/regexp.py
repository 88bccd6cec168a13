"""Go's regular expressions (RE2). Python's `re` has another syntax, and can backtrack for ever."""

import re
from collections.abc import Iterator
from functools import lru_cache

from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.limits import Budget
from appsetctl.golang.regexp_program import Program
from appsetctl.golang.regexp_syntax import parse_regexp
from appsetctl.golang.utf8 import to_valid

MAX_PATTERN_LENGTH = 10_000
_STEPS_TO_PARSE = 5  # A character.

Match = list[int]  # The start and end of each group, from group 0 on.


class Regexp:
    def __init__(self, pattern: str) -> None:
        tree, self._group_names = parse_regexp(pattern)
        self.program = Program(tree, len(self._group_names))

    def matches(self, text: str, budget: Budget | None = None) -> bool:
        """Whether it matches anywhere in the text. Raises BeyondReach if that takes too many steps."""
        return self.program.search(to_valid(text), 0, budget or Budget()) is not None

    def find_all(self, text: str, budget: Budget) -> Iterator[Match]:
        """An empty match that touches the match before it is passed over."""
        runes, position, last_end = to_valid(text), 0, -1
        while match := self.program.search(runes, position, budget):
            start, end = match[:2]
            if start != end or start != last_end:
                yield match
            position, last_end = end + (end == position), end

    def expand(self, replacement: str, text: str, match: Match) -> Iterator[str]:
        """The pieces of a replacement. `$1x` names the group `1x`, and an unknown group is empty."""
        for index, piece in enumerate(re.split(r"\$(\$|\w+|\{\w+\})", replacement)):
            yield piece if index % 2 == 0 or piece == "$" else self._group(piece.strip("{}"), text, match)

    def _group(self, name: str, text: str, match: Match) -> str:
        if re.fullmatch("0|[1-9][0-9]{0,8}", name):
            numbers = [int(name)] if int(name) < len(self._group_names) else []
        else:
            numbers = [number for number, its_name in enumerate(self._group_names) if its_name == name]
        return next((text[match[2 * n] : match[2 * n + 1]] for n in numbers if match[2 * n] >= 0), "")


@lru_cache(maxsize=64)
def compile_regexp(pattern: str) -> Regexp:
    """Raises GoError for what RE2 refuses, and BeyondReach for a pattern beyond the limits."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise BeyondReach(
            f"a regular expression has more than {MAX_PATTERN_LENGTH:,} characters, which is the limit"
        )
    try:
        regexp = Regexp(pattern)
    except GoError as error:
        raise GoError(f"invalid regular expression `{pattern}`: {error}") from None
    except RecursionError:
        raise BeyondReach("the groups of a regular expression are nested deeper than the limit") from None
    allowance().spend(len(pattern) * _STEPS_TO_PARSE + regexp.program.size)
    return regexp
