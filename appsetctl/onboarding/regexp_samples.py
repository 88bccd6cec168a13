"""A readable text that some regular expressions all match."""

import string
from collections.abc import Iterator, Sequence
from itertools import chain

from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.regexp import compile_regexp
from appsetctl.golang.regexp_syntax import (
    Alternation,
    Anchor,
    Capture,
    Concatenation,
    Node,
    Repetition,
    parse_regexp,
)

_ALPHABET = f"{string.ascii_lowercase}1234567890-{string.ascii_uppercase}{string.punctuation} "


def matching_sample(patterns: Sequence[str], preferred: str) -> str | None:
    """`preferred` where it will do, else a text that is built around it. None if none is found."""
    try:
        regexps = [compile_regexp(pattern) for pattern in patterns]
        candidates = _candidates(patterns, preferred)
        return next(
            (text for text in candidates if text and all(each.matches(text) for each in regexps)), None
        )
    except (GoError, BeyondReach):
        return None


def _candidates(patterns: Sequence[str], preferred: str) -> Iterator[str]:
    yield preferred
    for repeats in (0, 1):
        parts = [_sample(parse_regexp(pattern)[0], repeats, pattern) for pattern in patterns]
        texts = [*parts, _joined(parts), _joined(parts[::-1])]
        forms = [
            form for text in texts for form in (text, _joined([text, preferred]), _joined([preferred, text]))
        ]
        # Names are made of it, so its ends had better be letters or digits.
        yield from sorted(forms, key=lambda form: not (form[:1].isalnum() and form[-1:].isalnum()))


def _joined(parts: Sequence[str]) -> str:
    text = ""
    for part in parts:
        text += f"-{part}" if text[-1:].isalnum() and part[:1].isalnum() else part
    return text


def _sample(node: Node, repeats: int, pattern: str) -> str:
    match node:
        case Anchor():
            return ""
        case Concatenation(parts):
            return "".join(_sample(part, repeats, pattern) for part in parts)
        case Alternation(options):
            return _sample(options[0], repeats, pattern)
        case Repetition(body, least, most):
            return _sample(body, repeats, pattern) * (0 if most == 0 else max(least, repeats))
        case Capture(body):
            return _sample(body, repeats, pattern)
    return next((letter for letter in chain(_ALPHABET, pattern) if node[letter]), "")
