"""camelcase, snakecase and kebabcase."""

import re
import unicodedata

from appsetctl.golang.unicode import SPACES, lower_char, upper_char
from appsetctl.golang.utf8 import REPLACEMENT, to_valid
from appsetctl.gotemplate.functions.registry import Cost, function

_CONNECTORS = "-_" + SPACES
_INVALID = "\udc80-\udcff\ufffd"
_IDEOGRAPHS = (("\u4e00", "\u9fcc"), ("\u3400", "\u4d85"), ("\U00020000", "\U0002b81d"))
_BY_WORD = Cost(20, 4, 0)

# Words are found in a text's shape, which has one letter for each character: Upper case, other letter,
# number, connector (`_` if that is punctuation too, or else a space), punctuation, or other.
_WORD = r"[_ ]+|p[p_]*|U+(?=Ua)|U{2,}|U?a+|U|n+|o+"


@function("camelcase", _BY_WORD)
def camel_case(text: str) -> str:
    """One connector is dropped before each word. Capitals that follow a word's first capital are lowered."""
    text = to_valid(text)
    words = text.lstrip(_CONNECTORS)
    if not words:
        return text + text[-1:]  # The last connector is written twice (templates/letter-case-edges).
    return text[: -len(words)] + re.sub(f"(?:^|[{_CONNECTORS}])([^{_CONNECTORS}]+)", _capitalized, words)


def _capitalized(match: re.Match[str]) -> str:
    word = match[1]
    capitals = next((at for at, char in enumerate(word) if unicodedata.category(char) != "Lu"), len(word))
    return upper_char(word[0]) + "".join(map(lower_char, word[1:capitals])) + word[max(capitals, 1) :]


@function("snakecase", _BY_WORD)
def snake_case(text: str) -> str:
    return _join_words(text, "_")


@function("kebabcase", _BY_WORD)
def kebab_case(text: str) -> str:
    return _join_words(text, "-")


def _shape(char: str) -> str:
    category = unicodedata.category(char)
    if char in _CONNECTORS:
        return " " if char in SPACES else "_"
    if category[0] == "L" and not any(first <= char <= last for first, last in _IDEOGRAPHS):
        return "U" if category == "Lu" else "a"
    return {"N": "n", "P": "p"}.get(category[0], "o")


def _words(text: str) -> list[tuple[str, str]]:
    """Each word after its kind. Invalid bytes go with the next character, or else with the last."""
    units = re.findall(f"[{_INVALID}]*+[^{_INVALID}]|[{_INVALID}]+", text)
    shape = "".join(_shape(unit[-1]) for unit in units)
    if len(units) > 1 and to_valid(text[-1]) == REPLACEMENT:
        shape = shape[:-1] + shape[-2]
    return [(shape[word.start()], "".join(units[slice(*word.span())])) for word in re.finditer(_WORD, shape)]


def _join_words(text: str, connector: str) -> str:
    words = _words(text)
    kinds = "".join(kind for kind, _ in words)
    parts, in_number = [], False
    for index, (kind, word) in enumerate(words):
        # A number clings to the word before it (`http2`), unless lower case follows (`http_2xx`).
        starts_number = kind == "n" and (
            index == 0 or kinds[index - 1] in "_ p" or kinds.startswith("a", index + 1)
        )
        continues = (in_number and kind in "an") or (kind == "n" and not starts_number)
        if index and not continues and kind not in "_ p" and kinds[index - 1] not in "_ p":
            parts.append(connector)
        in_number = starts_number or (in_number and continues)
        parts.append(_lowered(word, connector) if kind in "_ U" else word)
    return "".join(parts)


def _lowered(word: str, connector: str) -> str:
    word = re.sub(f"[{_CONNECTORS}]", connector, to_valid(word))
    return "".join(lower_char(char) if unicodedata.category(char) == "Lu" else char for char in word)
