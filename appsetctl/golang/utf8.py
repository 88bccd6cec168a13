"""Go's strings are bytes. Here they are `str`, with a surrogate escape for each byte that is not UTF-8."""

from collections.abc import Iterable

REPLACEMENT = "\ufffd"
_INVALID_TO_REPLACEMENT = dict.fromkeys(range(0xDC80, 0xDD00), REPLACEMENT)


def to_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # Half a surrogate pair, which Go's decoders replace.
        return b"".join(
            REPLACEMENT.encode() if "\ud800" <= char <= "\udfff" and not is_invalid(char) else to_bytes(char)
            for char in text
        )


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(to_bytes(text))


def is_invalid(char: str) -> bool:
    return "\udc80" <= char <= "\udcff"


def rejoin(text: str) -> str:
    """After concatenation, stray bytes may form a character again."""
    return text if text.isascii() else from_bytes(to_bytes(text))


def to_valid(text: str) -> str:
    """Put U+FFFD for each invalid byte, as decoding to runes or encoding to JSON does."""
    return text if text.isascii() else text.translate(_INVALID_TO_REPLACEMENT)


def from_rune(code: int) -> str:
    return chr(code) if 0 <= code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else REPLACEMENT


def in_byte_order(texts: Iterable[str]) -> list[str]:
    ordered = sorted(texts)
    return ordered if all(map(str.isascii, ordered)) else sorted(ordered, key=to_bytes)
