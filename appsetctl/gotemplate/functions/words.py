"""Functions on the words of a text."""

import re
import unicodedata

from appsetctl.golang.limits import check_text_length
from appsetctl.golang.unicode import SPACES, lower_char, title_char, upper_char
from appsetctl.golang.utf8 import from_bytes, to_bytes, to_valid
from appsetctl.gotemplate.functions.registry import SLOW, function

_WORD_START = f"(?<![^{SPACES}])[^{SPACES}]"
_ELLIPSIS = b"..."


@function("title", SLOW)
def title(text: str) -> str:
    """A word starts after white space, or after any ASCII character but a letter, a digit or `_`."""
    word_start = rf"(?s)(?<![^{SPACES}\0-/:-@\[-^`{{-\x7f])."
    return re.sub(word_start, lambda first: title_char(first[0]), to_valid(text))


@function("untitle", SLOW)
def untitle(text: str) -> str:
    return re.sub(_WORD_START, lambda first: lower_char(first[0]), to_valid(text))


@function("swapcase", SLOW)
def swap_case(text: str) -> str:
    swapped, starts_word = [], True
    for char in to_valid(text):
        category = unicodedata.category(char)
        if category == "Ll":
            swapped.append(title_char(char) if starts_word else upper_char(char))
        else:
            swapped.append(lower_char(char) if category in ("Lu", "Lt") else char)
        starts_word = char in SPACES
    return "".join(swapped)


def _bytes_as_characters(text: str) -> str:
    """`initials` and `nospace` take each byte for a character, which garbles all but ASCII."""
    return to_bytes(text).decode("latin-1")


@function("initials", SLOW)
def initials(text: str) -> str:
    return "".join(re.findall(_WORD_START, _bytes_as_characters(text)))


@function("nospace", SLOW)
def without_spaces(text: str) -> str:
    stripped, removed = re.subn(f"[{SPACES}]", "", _bytes_as_characters(text))
    return stripped if removed else text


@function("abbrev")
def abbreviate(width: int, text: str) -> str:
    return abbreviate_both(0, width, text)


@function("abbrevboth")
def abbreviate_both(offset: int, width: int, text: str) -> str:
    """At most `width` bytes, dots included, that show the byte at `offset`."""
    data, room = to_bytes(text), width - len(_ELLIPSIS)
    if width < (7 if offset > 0 else 4) or len(data) <= width:
        return text
    start = min(offset, len(data) - room)
    if start <= 4:
        return from_bytes(data[:room] + _ELLIPSIS)
    return "..." + abbreviate(room, from_bytes(data[start:]))


@function("wrap", SLOW)
def wrap(width: int, text: str) -> str:
    return from_bytes(b"\n".join(_lines(to_bytes(text), max(width, 1), split_words=False)))


@function("wrapWith", SLOW)
def wrap_with(width: int, line_break: str, text: str) -> str:
    lines = _lines(to_bytes(text), max(width, 1), split_words=True)
    check_text_length((len(lines) - 1) * len(line_break))
    return from_bytes(to_bytes(line_break or "\n").join(lines))


def _lines(data: bytes, width: int, *, split_words: bool) -> list[bytes]:
    lines, start = [], 0
    while len(data) - start > width:
        if data.startswith(b" ", start):
            start += 1
            continue
        end = data.rfind(b" ", start, start + width + 1)
        if end < 0:
            end = start + width if split_words else data.find(b" ", start)
        if end < 0:
            break
        lines.append(data[start:end])
        start = end + data.startswith(b" ", end)
    return [*lines, data[start:]]
