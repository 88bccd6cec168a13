"""git's own globs, which pathspecs, `.gitignore` and `.gitattributes` share. They match bytes."""

import re

from appsetctl.golang.glob_automaton import (
    ANY_FOLDERS,
    ANYTHING,
    NOT_SLASH,
    WITHIN_SEGMENT,
    OneOf,
    Token,
    check_length,
)

_NEVER = OneOf(())
_ALL_BYTES = frozenset(map(chr, range(256)))

# Each named class, as the two ends of each of its ranges.
_NAMED_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "blank": "  \t\t",
    "cntrl": "\x00\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\n\r\r  ",
    "upper": "AZ",
    "xdigit": "09AFaf",
}


def as_bytes(text: str) -> str:
    """One character for each byte of the text's UTF-8."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def literal_tokens(text: str, *, ignore_case: bool = False) -> list[Token]:
    return [_literal(character, ignore_case) for character in as_bytes(text)]


def wildmatch_tokens(pattern: str, *, pathname: bool, ignore_case: bool = False) -> list[Token]:
    """With `pathname`, only `**` crosses a slash. A malformed pattern matches nothing."""
    check_length(pattern)
    pattern = as_bytes(pattern)
    tokens: list[Token] = []
    position = 0
    while position < len(pattern):
        character = pattern[position]
        position += 1
        token: Token
        if character == "*":
            token, position = _stars(pattern, position - 1, pathname)
        elif character == "?":
            token = NOT_SLASH if pathname else ANYTHING.characters
        elif character == "[":
            token, position = _class(pattern, position, pathname, ignore_case)
        elif character == "\\":
            escaped = pattern[position : position + 1]
            # git lowers the text but not an escaped letter.
            is_hopeless = not escaped or (ignore_case and "A" <= escaped <= "Z")
            token = _NEVER if is_hopeless else _literal(escaped, ignore_case)
            position += 1
        else:
            token = _literal(character, ignore_case)
        tokens.append(token)
    return tokens


def _literal(character: str, ignore_case: bool) -> Token:
    if ignore_case and character.isascii() and character.isalpha():
        return OneOf(tuple((case, case) for case in (character.lower(), character.upper())))
    return character


def _stars(pattern: str, start: int, pathname: bool) -> tuple[Token, int]:
    end = len(pattern) - len(pattern[start:].lstrip("*"))
    opens_segment = end - start > 1 and (start == 0 or pattern[start - 1] == "/")
    if not pathname:
        return ANYTHING, end
    if opens_segment and pattern.startswith("/", end):
        return ANY_FOLDERS, end + 1
    if opens_segment and (end == len(pattern) or pattern.startswith("\\/", end)):
        return ANYTHING, end
    return WITHIN_SEGMENT, end


def _class(pattern: str, position: int, pathname: bool, ignore_case: bool) -> tuple[Token, int]:
    """class = "[" ["!" | "^"] member {member} "]";  member = "[:" name ":]" | byte ["-" byte]"""
    next_member = re.compile(r"(?s)\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?").match
    negated = pattern.startswith(("!", "^"), position)
    position += negated
    first = position
    members: set[str] = set()
    while position == first or not pattern.startswith("]", position):
        found = next_member(pattern, position)
        if found is None or (found[1] is not None and found[1] not in _NAMED_CLASSES):
            return _NEVER, len(pattern)
        position = found.end()
        name, low, high = found.groups()
        if low:
            members.add(low[-1])
        if name or high:
            ends = _NAMED_CLASSES[name] if name else low[-1] + high[-1]
            spanned = {c for i in range(0, len(ends), 2) for c in _ALL_BYTES if ends[i] <= c <= ends[i + 1]}
            members |= spanned | ({c.lower() for c in spanned if c.isascii()} if ignore_case else set())
    if ignore_case:
        members = {c for c in _ALL_BYTES if (c.lower() if c.isascii() else c) in members}
    if pathname:
        members = members | {"/"} if negated else members - {"/"}
    return OneOf(tuple((member, member) for member in sorted(members)), negated), position + 1
