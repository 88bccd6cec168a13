"""Names that are safe in DNS and URLs: Argo CD's `normalize`, and gosimple/slug."""

import re
from collections.abc import Mapping

from appsetctl.golang.errors import GoError
from appsetctl.golang.unicode import SPACES, to_lower

_MAX_NAME_LENGTH = 253
_NOT_IN_NAME = re.compile("[^-a-z0-9.]")
_SPELLED_OUT = str.maketrans({"&": "and", "@": "at"} | dict.fromkeys("\"'’", "") | dict.fromkeys("‒–—―", "-"))


def normalize_name(text: str) -> str:
    return _NOT_IN_NAME.sub("-", to_lower(text[:_MAX_NAME_LENGTH])).strip("-.")


def make_slug(
    text: str, *, max_length: int, smart_truncate: bool = True, substitutions: Mapping[str, str] | None = None
) -> str:
    """Smart truncation cuts between words, and takes a length below 1 for no limit."""
    slug = text.strip(SPACES)
    for old, new in sorted((substitutions or {}).items()):
        slug = slug.replace(old, new)
    slug = _transliterate(slug.translate(_SPELLED_OUT)).lower()
    if not smart_truncate:
        if max_length < 0:
            raise GoError("the length is negative")
        slug = slug[:max_length]
    slug = re.sub("[^a-z0-9_]+", "-", slug).strip("-_")
    if smart_truncate and 0 < max_length < len(slug):
        last_gap = slug.rfind("-", 0, max_length + 1)
        return slug[: last_gap if last_gap >= 0 else max_length]
    return slug


def _transliterate(text: str) -> str:
    if text.isascii():
        return text
    from appsetctl.golang.slug_letters import transliterate

    return transliterate(text)
