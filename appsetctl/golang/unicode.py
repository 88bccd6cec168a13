"""Character classes and letter case. Go maps one character to one: `ß` has no upper case."""

from appsetctl.golang.utf8 import to_valid

SPACES = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


def is_printable(text: str) -> bool:
    if text.isascii():
        return text.isprintable()
    from appsetctl.golang.unicode_printable import is_printable_char

    return all(map(is_printable_char, set(text)))


def upper_char(char: str) -> str:
    upper = char.upper()
    return upper if len(upper) == 1 else title_char(char)


def title_char(char: str) -> str:
    title = char.title()
    return title if len(title) == 1 else char


def lower_char(char: str) -> str:
    return char.lower()[0]


def to_upper(text: str) -> str:
    return (
        text.upper() if text.isascii() else _map_chars(text, {char: upper_char(char) for char in set(text)})
    )


def to_lower(text: str) -> str:
    return (
        text.lower() if text.isascii() else _map_chars(text, {char: lower_char(char) for char in set(text)})
    )


def _map_chars(text: str, mapping: dict[str, str]) -> str:
    return to_valid(text.translate(str.maketrans(mapping)))
