"""doublestar v4's `FilepathGlob`: a git generator's `files` pattern under the new globbing."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Protocol

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.glob_automaton import (
    ANY_FOLDERS,
    ANYTHING,
    MAX_BRACE_DEPTH,
    NOT_SLASH,
    WITHIN_SEGMENT,
    Automaton,
    BadPattern,
    Either,
    OneOf,
    Token,
    check_length,
)

MAX_ALTERNATIVES = 1000
MAX_EXPANDED_LENGTH = 100_000

_PIECE = r"(?s)\[[!^]?+(?:\\.|[^\\\]])++\]|\\.|[^\\\[]"


class Folders(Protocol):
    """A file system in which symbolic links are followed. Its root is ""."""

    def names(self, folder: str) -> Collection[str]: ...
    def is_folder(self, path: str) -> bool: ...
    def exists(self, path: str) -> bool: ...


class _Segment:
    """What stands between two slashes."""

    def __init__(self, pieces: list[str]) -> None:
        self.is_recursive = pieces == ["*", "*"]
        self.tokens = [_token(piece) for piece in pieces]
        literals = [token for token in self.tokens if isinstance(token, str)]
        self.name = "".join(literals) if len(literals) == len(pieces) else None
        self._automaton = Automaton(self.tokens)

    def select(self, names: Collection[str]) -> list[str]:
        if self.name is not None:
            return [self.name] if self.name in names else []
        return [name for name in names if self._automaton.matches(name)]


class Doublestar:
    """pattern = { "**" | "*" | "?" | class | "{" pattern {"," pattern} "}" | ["\\"] character }"""

    def __init__(self, pattern: str) -> None:
        check_length(pattern)
        pattern = posixpath.normpath(pattern.lstrip("/"))
        if pattern.partition("/")[0] == "..":
            raise BeyondReach("a pattern that leaves the repository depends on the repo server's own files")
        pieces = _with_plain_start(_pieces(pattern))
        # Braces are not cleaned, so an alternative that leaves a segment empty matches nothing.
        alternatives = [groups for groups in map(_between_slashes, _expand_braces(pieces)) if all(groups)]
        self._alternatives = [
            [_Segment(group) for group in groups if group != ["."]] for groups in alternatives
        ]
        # A plain name is looked up, which misses a dangling link; after a wildcard it is listed instead.
        has_wildcard = any(piece[0] in "*?[{" for piece in pieces)
        self._looks_up_names = not has_wildcard or "}" in pattern.rpartition("/")[2]
        self._automaton = Automaton([Either([_path_tokens(segments) for segments in self._alternatives])])

    def matches(self, path: str) -> bool:
        return self._automaton.matches(path)

    def may_match_below(self, directory: str) -> bool:
        return self._automaton.may_match_below(directory)

    def find(self, folders: Folders) -> set[str]:
        """The files, links and folders that match."""
        found: set[str] = set()
        for segments in self._alternatives:
            paths = {""}
            for segment in segments:
                parents = [path for path in paths if folders.is_folder(path)]
                if segment.is_recursive:
                    paths = set(_descend(parents, folders))
                else:
                    paths = {_join(p, name) for p in parents for name in segment.select(folders.names(p))}
            if segments and segments[-1].name is not None and self._looks_up_names:
                paths = set(filter(folders.exists, paths))
            found |= paths
        return found


@lru_cache(maxsize=1024)
def compile_doublestar(pattern: str) -> Doublestar:
    """Raises BadPattern."""
    return Doublestar(pattern)


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _descend(parents: list[str], folders: Folders) -> Iterator[str]:
    seen = set(parents)
    while parents:
        folder = parents.pop()
        yield folder
        for name in folders.names(folder):
            path = _join(folder, name)
            if not folders.is_folder(path):
                yield path
            elif path not in seen:
                seen.add(path)
                parents.append(path)


def _pieces(pattern: str) -> list[str]:
    pieces: list[str] = []
    position = depth = 0
    next_piece = re.compile(_PIECE).match
    while found := next_piece(pattern, position):
        position = found.end()
        pieces.append(found[0])
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if depth < 0:
            break
        if depth > MAX_BRACE_DEPTH:
            raise BeyondReach(f"a pattern's braces are nested more than {MAX_BRACE_DEPTH} deep")
    if depth or position < len(pattern):
        raise BadPattern("syntax error in pattern")
    return pieces


def _expand_braces(pieces: list[str]) -> list[list[str]]:
    current: list[list[str]] = [[]]
    open_braces: list[tuple[list[list[str]], list[list[str]]]] = []  # What precedes each, and its options.
    for piece in pieces:
        if piece == "{":
            open_braces.append((current, []))
            current = [[]]
        elif piece == "," and open_braces:
            open_braces[-1][1].extend(current)
            current = [[]]
        elif piece == "}":
            heads, options = open_braces.pop()
            options += current
            if len(heads) * len(options) > MAX_ALTERNATIVES:
                raise BeyondReach(f"a pattern's braces make more than {MAX_ALTERNATIVES:,} alternatives")
            current = [head + option for head in heads for option in options]
        else:
            for alternative in current:
                alternative.append(piece)
    if sum(map(len, current)) > MAX_EXPANDED_LENGTH:
        raise BeyondReach(f"a pattern's braces expand to more than {MAX_EXPANDED_LENGTH:,} characters")
    return current


def _between_slashes(pieces: list[str]) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for piece in pieces:
        if piece == "/":
            groups.append([])
        else:
            groups[-1].append(piece)
    return groups


def _with_plain_start(pieces: list[str]) -> list[str]:
    """Above the first wildcard, a backslash escapes only wildcards: git-files/new-globbing-backslash."""
    wildcard = next((at for at, piece in enumerate(pieces) if piece[0] in "*?[{"), None)
    end = len(pieces)
    if wildcard is not None:
        end = max((at for at in range(wildcard) if pieces[at] == "/"), default=0)
    plain = [part for piece in pieces[:end] for part in ([piece] if piece[-1] in "*?[]{}" else piece)]
    return plain + pieces[end:]


def _path_tokens(segments: list[_Segment]) -> list[Token]:
    tokens: list[Token] = []
    for segment in segments[:-1]:
        tokens += [ANY_FOLDERS] if segment.is_recursive else [*segment.tokens, "/"]
    for segment in segments[-1:]:
        tokens += [ANYTHING] if segment.is_recursive else segment.tokens
    return tokens


def _token(piece: str) -> Token:
    """class = "[" ["!" | "^"] range {range} "]";  range = character ["-" character]"""
    if piece == "*":
        return WITHIN_SEGMENT
    if piece == "?":
        return NOT_SLASH
    if piece[0] != "[":
        return piece[-1]
    negated = piece[1] in "!^"
    members = re.findall(r"(?s)\\?(.)(?:-\\?(.))?", piece[1 + negated : -1])
    return OneOf(tuple((low, max(low, high)) for low, high in members), negated)
