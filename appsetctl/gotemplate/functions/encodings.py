"""Base64 and base32. For bad input, the decoders return Go's error message as their result."""

import base64
import re

from appsetctl.golang.utf8 import from_bytes, to_bytes
from appsetctl.gotemplate.functions.registry import SLOW, function


@function("b64enc")
def encode_base64(text: str) -> str:
    return base64.b64encode(to_bytes(text)).decode()


@function("b32enc", SLOW)
def encode_base32(text: str) -> str:
    return base64.b32encode(to_bytes(text)).decode()


@function("b64dec")
def decode_base64(text: str) -> str:
    data = to_bytes(text)
    fault = _base64_fault(data)
    return (
        from_bytes(base64.b64decode(data)) if fault is None else f"illegal base64 data at input byte {fault}"
    )


def _base64_fault(data: bytes) -> int | None:
    """Line breaks are skipped, but count in the position."""
    match = re.match(rb"([A-Za-z0-9+/\r\n]*)(=[\r\n]*)?(=[\r\n]*)?", data)
    assert match
    end, left_over = match.end(1), len(match[1].translate(None, b"\r\n")) % 4
    if end == len(data):
        return end - left_over if left_over else None
    if not match[2] or left_over < 2:
        return end
    if left_over == 2 and not match[3]:
        return match.end() - (match.end() < len(data))
    padded_end = match.end(3 if left_over == 2 else 2)
    return padded_end if padded_end < len(data) else None


@function("b32dec", SLOW)
def decode_base32(text: str) -> str:
    data = to_bytes(text).translate(None, b"\r\n")
    end = len(data) - len(data.lstrip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"))
    fault = _base32_fault(data, end)
    if fault is not None:
        return f"illegal base32 data at input byte {fault}"
    return from_bytes(base64.b32decode(data[:end] + b"=" * (-end % 8)))


def _base32_fault(data: bytes, end: int) -> int | None:
    """`end` is where the digits stop. A few bytes after the padding go unnoticed."""
    left_over, tail = end % 8, data[end:]
    if not tail:
        return end - left_over if left_over else None
    if not tail.startswith(b"=") or left_over < 2 or len(tail) > 8:
        return end
    if len(tail) < 8 - left_over:
        return len(data)
    padding = len(tail) - len(tail.lstrip(b"="))
    if padding < 8 - left_over:
        return end + padding - 1
    return end if left_over in (3, 6) else None
