"""Parses RE2's syntax. Each rule's docstring is its grammar."""

import re
from typing import NamedTuple, TypeAlias

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_depth
from appsetctl.golang.regexp_classes import PERL_CLASSES, POSIX_CLASSES, CharClass, Member, in_ranges

_MAX_REPEAT = 1000
_CONTROL_ESCAPES = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SHORT_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class Anchor(NamedTuple):
    kind: str  # A, z, b or B, as after a backslash; ^ or $ for the ends of a line.


class Concatenation(NamedTuple):
    parts: "list[Node]"


class Alternation(NamedTuple):
    options: "list[Node]"


class Repetition(NamedTuple):
    body: "Node"
    least: int
    most: int | None
    greedy: bool


class Capture(NamedTuple):
    body: "Node"
    number: int


Node: TypeAlias = CharClass | Anchor | Concatenation | Alternation | Repetition | Capture


def parse_regexp(pattern: str) -> tuple[Node, list[str]]:
    """The tree, and the name of each group from group 0 on. Raises GoError."""
    if re.search("[\ud800-\udfff]", pattern):
        raise GoError("it is not UTF-8")
    parser = _Parser(pattern)
    tree = parser.alternation(0)
    if parser.position < len(pattern):
        raise GoError("a ) closes nothing")
    return tree, parser.group_names


class _Parser:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.position = 0
        self.flags: set[str] = set()
        self.group_names = [""]

    def _take(self, expression: str) -> re.Match[str] | None:
        match = re.compile(expression, re.ASCII | re.DOTALL).match(self.pattern, self.position)
        self.position = match.end() if match else self.position
        return match

    def alternation(self, depth: int) -> Node:
        """concatenation {"|" concatenation}"""
        check_depth(depth, "the groups of a regular expression")
        options = [self._concatenation(depth)]
        while self._take(r"\|"):
            options.append(self._concatenation(depth))
        return options[0] if len(options) == 1 else Alternation(options)

    def _concatenation(self, depth: int) -> Node:
        """{atoms [repeat]}"""
        parts: list[Node] = []
        repeated, stacked = False, 0
        while self.pattern[self.position : self.position + 1] not in ("", "|", ")"):
            repeat = self._take(r"(?:([*+?])|\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\})(\?)?")
            if not repeat:
                atoms = self._atoms(depth)
                parts += atoms
                stacked = 0 if atoms else stacked
            elif repeated or not parts:
                raise GoError(f"{repeat[0]} has nothing to repeat")
            else:
                stacked += 1
                check_depth(depth + stacked, "the groups of a regular expression")
                parts[-1] = self._repetition(parts[-1], repeat)
            repeated = bool(repeat)
        return parts[0] if len(parts) == 1 else Concatenation(parts)

    def _repetition(self, body: Node, repeat: re.Match[str]) -> Node:
        short, low, comma, high, lazy = repeat.groups()
        greedy = bool(lazy) == ("U" in self.flags)
        if short:
            return Repetition(body, *_SHORT_REPEATS[short], greedy)
        least = int(low[:5])
        most = int(high[:5]) if high else None if comma else least
        node = Repetition(body, least, most, greedy)
        if (most is not None and least > most) or _copies(node) > _MAX_REPEAT:
            raise GoError(
                f"the count {repeat[0]} is invalid: counts ascend, and multiply to {_MAX_REPEAT} at most"
            )
        return node

    def _atoms(self, depth: int) -> list[Node]:
        """group | class | "." | anchor | "\\Q" text "\\E" | named class | character"""
        if self._take(r"\("):
            return self._group(depth)
        if self._take(r"\["):
            return [self._class()]
        if self._take(r"\."):
            return [CharClass([] if "s" in self.flags else [Member("\n".__eq__)], negated=True)]
        if anchor := self._take(r"[$^]|\\[AzbB]"):
            kind = anchor[0][-1]
            return [Anchor(kind if "m" in self.flags else {"^": "A", "$": "z"}.get(kind, kind))]
        if quoted := self._take(r"\\Q(.*?)(?:\\E|\Z)"):
            return [self._class_of(Member(char.__eq__)) for char in quoted[1]]
        return [self._class_of(self._escaped_class() or Member(self._character().__eq__))]

    def _class_of(self, *members: Member, negated: bool = False) -> CharClass:
        return CharClass(members, negated=negated, ignore_case="i" in self.flags)

    def _group(self, depth: int) -> list[Node]:
        """ "?" flags ")" | ["?" flags ":" | "?" ["P"] "<" name ">"] alternation ")" """
        outer_flags, number = self.flags, 0
        if flags := self._take(r"\?([imsU]*)(?:-([imsU]+))?([:)])"):
            self.flags = (outer_flags | set(flags[1])) - set(flags[2] or "")
            if flags[3] == ")":
                return []
        elif named := self._take(r"\?P?<(\w+)>|(?!\?)"):
            number = len(self.group_names)
            self.group_names.append(named[1] or "")
        else:
            raise GoError("RE2 has no such (? group: it lacks lookahead and lookbehind, among others")
        body = self.alternation(depth + 1)
        if not self._take(r"\)"):
            raise GoError("a ( is never closed")
        self.flags = outer_flags
        return [Capture(body, number) if number else body]

    def _class(self) -> CharClass:
        """["^"] ("[:" name ":]" | named class | character ["-" character])… "]" """
        negated = bool(self._take(r"\^"))
        members, bounds = set[Member](), ""
        while not ((members or bounds) and self._take(r"\]")):
            if member := self._posix_class() or self._escaped_class():
                members.add(member)
                continue
            first = self._character()
            last = self._character() if self._take(r"-(?=[^\]])") else first
            if last < first:
                raise GoError(f"the range {first}-{last} runs backwards")
            bounds += first + last
        return self._class_of(Member(in_ranges(bounds)), *members, negated=negated)

    def _posix_class(self) -> Member | None:
        match = self._take(r"\[:(\^?)(.*?):\]")
        if match and match[2] not in POSIX_CLASSES:
            raise GoError(f"there is no class {match[0]}")
        return Member(in_ranges(POSIX_CLASSES[match[2]]), bool(match[1])) if match else None

    def _escaped_class(self) -> Member | None:
        if perl := self._take(r"\\([dswDSW])"):
            return Member(in_ranges(PERL_CLASSES[perl[1].lower()]), perl[1].isupper())
        if match := self._take(r"\\([pP])(?:\{(\^?)([^}]*)\}|(.))"):
            from appsetctl.golang.regexp_unicode import unicode_class

            return Member(unicode_class(match[4] or match[3]), (match[1] == "P") != bool(match[2]))
        return None

    def _character(self) -> str:
        if plain := self._take(r"[^\\]|\\(?![0-9A-Za-z])[\0-\x7f]"):
            return plain[0][-1]
        if octal := self._take(r"\\(0[0-7]{0,2}|[1-7][0-7]{1,2})"):
            return chr(int(octal[1], 8))
        if hexadecimal := self._take(r"\\x(?:([0-9a-fA-F]{2})|\{0*((?:10|[0-9a-fA-F]?)[0-9a-fA-F]{1,4})\})"):
            return chr(int(hexadecimal[1] or hexadecimal[2], 16))
        if control := self._take(r"\\([afnrtv])"):
            return _CONTROL_ESCAPES[control[1]]
        escape = self.pattern[self.position : self.position + 2]
        raise GoError(f"RE2 has no escape {escape}" if escape else "a [ is never closed")


def _copies(node: Node) -> int:
    """How often the most repeated part is repeated, by counts in braces."""
    if isinstance(node, Repetition):
        return (
            max(node.least, 1) * _copies(node.body) if node.most is None else node.most * _copies(node.body)
        )
    if isinstance(node, Capture):
        return _copies(node.body)
    if isinstance(node, Concatenation | Alternation):
        return max([1, *map(_copies, node[0])])
    return 1
