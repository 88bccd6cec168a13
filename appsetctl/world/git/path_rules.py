"""`.gitignore` and `.gitattributes`: lines of patterns, in which the last and the nearest match wins."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.glob_automaton import Automaton
from appsetctl.golang.wildmatch import as_bytes, wildmatch_tokens
from appsetctl.model.errors import CannotPredict
from appsetctl.world.git.tree import decode_path


class Rule(NamedTuple):
    directory: str
    pattern: Automaton
    anchored: bool
    directories_only: bool
    effects: tuple[str, ...]

    def applies(self, path: str, is_directory: bool) -> bool:
        if self.directories_only and not is_directory:
            return False
        subject = path[len(self.directory) :].lstrip("/") if self.anchored else path.rpartition("/")[2]
        return self.pattern.matches(as_bytes(subject))


# A line gives a pattern and its effects, or nothing.
ParseLine = Callable[[str], tuple[str, tuple[str, ...]] | None]


def ignore_line(line: str) -> tuple[str, tuple[str, ...]] | None:
    pattern = line.rstrip(" ")
    if (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        pattern = line[: len(pattern) + 1]
    if not pattern or pattern[0] == "#":
        return None
    return (pattern[1:], ("keep",)) if pattern[0] == "!" else (pattern, ("ignore",))


def attributes_line(line: str) -> tuple[str, tuple[str, ...]] | None:
    found = re.match(r'\s*(?:"([^"]*)"|([^\s#!]\S*))(.*)', line)
    return (found[1] or found[2] or "", tuple(found[3].split())) if found else None


class PathRules:
    """`read` gives a directory's own file of rules. Those of `weakest` and `strongest` hold everywhere."""

    def __init__(
        self,
        parse_line: ParseLine,
        read: Callable[[str], bytes],
        *,
        weakest: bytes,
        strongest: bytes = b"",
        ignore_case: bool,
    ) -> None:
        self._parse_line = parse_line
        self._read = read
        self._weakest = weakest
        self._strongest = strongest
        self._ignore_case = ignore_case
        self._in_force: dict[str, list[Rule]] = {}
        self._overrides: list[Rule] | None = None

    def effects(self, path: str, is_directory: bool = False) -> list[str]:
        """Of all the rules that match, the strongest first."""
        try:
            if self._overrides is None:
                self._overrides = list(self._parse(self._strongest, ""))
            rules = self._rules(path.rpartition("/")[0]) + self._overrides
            return [effect for rule in rules if rule.applies(path, is_directory) for effect in rule.effects][
                ::-1
            ]
        except BeyondReach as error:
            raise CannotPredict(f"git's rules for {path} cannot be applied: {error}", code="limit") from error

    def _rules(self, directory: str) -> list[Rule]:
        if directory not in self._in_force:
            outer = self._rules(directory.rpartition("/")[0]) if directory else self._parse(self._weakest, "")
            self._in_force[directory] = [*outer, *self._parse(self._read(directory), directory)]
        return self._in_force[directory]

    def _parse(self, content: bytes, directory: str) -> Iterator[Rule]:
        lines = decode_path(content).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
        for text, effects in filter(None, map(self._parse_line, lines)):
            pattern = text.removesuffix("/")
            tokens = wildmatch_tokens(pattern.removeprefix("/"), pathname=True, ignore_case=self._ignore_case)
            yield Rule(directory, Automaton(tokens), "/" in pattern, text.endswith("/"), effects)
