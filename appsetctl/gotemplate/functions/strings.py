"""Everyday string functions. Lengths and positions count bytes."""

from typing import Any

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_list_length, check_text_length
from appsetctl.golang.slug import make_slug, normalize_name
from appsetctl.golang.unicode import SPACES, to_lower, to_upper
from appsetctl.golang.utf8 import from_bytes, to_bytes, to_valid
from appsetctl.golang.values import NilStringList, StringList, StringMap, type_of
from appsetctl.gotemplate.functions.registry import SLOW, Cost, function

_SPLITTING = Cost(3, 0.7, 0)
_CHANGING_CASE = Cost(2, 0.2, 0)

function("upper", _CHANGING_CASE)(to_upper)
function("lower", _CHANGING_CASE)(to_lower)
function("normalize", _CHANGING_CASE)(normalize_name)


@function("hello")
def hello() -> str:
    return "Hello!"


@function("slugify", SLOW)
def slugify(*arguments: Any) -> str:
    """[length [smart]] text"""
    *options, text = arguments or ("",)
    length, smart = (*options, *(50, True)[len(options) :])[:2]
    for value, wanted in ((length, "int"), (smart, "bool"), (text, "string")):
        if type_of(value) != wanted:
            raise GoError(f"expected {wanted}, but got {type_of(value)}")
    return make_slug(normalize_name(text), max_length=length, smart_truncate=bool(smart))


@function("trim", _CHANGING_CASE)
def trim(text: str) -> str:
    return text.strip(SPACES)


@function("trimAll trimall", _CHANGING_CASE)
def trim_all(characters: str, text: str) -> str:
    runes, unwanted = to_valid(text), "".join(set(to_valid(characters)))
    start = len(runes) - len(runes.lstrip(unwanted))
    return text[start : len(runes.rstrip(unwanted))]


@function("trimPrefix")
def trim_prefix(prefix: str, text: str) -> str:
    return from_bytes(to_bytes(text).removeprefix(to_bytes(prefix)))


@function("trimSuffix")
def trim_suffix(suffix: str, text: str) -> str:
    return from_bytes(to_bytes(text).removesuffix(to_bytes(suffix)))


@function("contains")
def contains(part: str, text: str) -> bool:
    return to_bytes(part) in to_bytes(text)


@function("hasPrefix")
def has_prefix(prefix: str, text: str) -> bool:
    return to_bytes(text).startswith(to_bytes(prefix))


@function("hasSuffix")
def has_suffix(suffix: str, text: str) -> bool:
    return to_bytes(text).endswith(to_bytes(suffix))


@function("trunc")
def truncate(length: int, text: str) -> str:
    """A negative length keeps the end."""
    kept = slice(length) if length >= 0 else slice(length, None)
    return text[kept] if text.isascii() else from_bytes(to_bytes(text)[kept])


@function("substr")
def substring(start: int, end: int, text: str) -> str:
    data = to_bytes(text)
    if start >= 0 and not 0 <= end <= len(data):
        end = len(data)
    if not max(start, 0) <= end <= len(data):
        raise GoError(f"[{start}:{end}] is out of range for {len(data)} bytes")
    return from_bytes(data[max(start, 0) : end])


@function("repeat")
def repeat(count: int, text: str) -> str:
    if count < 0:
        raise GoError("the count is negative")
    check_text_length(count * len(text))
    return text * count


@function("replace")
def replace(old: str, new: str, text: str) -> str:
    if not old:
        check_text_length(len(new) * (len(text) + 1))
        return text.replace("", new)
    data, old_data = to_bytes(text), to_bytes(old)
    check_text_length(data.count(old_data) * len(new))
    return from_bytes(data.replace(old_data, to_bytes(new)))


@function("indent")
def indent(width: int, text: str) -> str:
    margin = repeat(width, " ")
    return margin + replace("\n", "\n" + margin, text)


@function("nindent")
def indent_on_new_line(width: int, text: str) -> str:
    return "\n" + indent(width, text)


@function("plural")
def plural(one: str, many: str, count: int) -> str:
    return one if count == 1 else many


@function("splitList", _SPLITTING)
def split_to_list(separator: str, text: str) -> list[str]:
    return _split(separator, -1, text)


@function("split", Cost(3, 1.5, 0))
def split_to_map(separator: str, text: str) -> StringMap:
    return split_at_most(separator, -1, text)


@function("splitn", Cost(3, 1.5, 0))
def split_at_most(separator: str, count: int, text: str) -> StringMap:
    return StringMap({f"_{index}": part for index, part in enumerate(_split(separator, count, text))})


def _split(separator: str, count: int, text: str) -> StringList:
    if count == 0:
        return NilStringList()
    if not separator:
        check_list_length(len(text))
        return StringList([*text[: count - 1], text[count - 1 :]] if 0 < count < len(text) else text)
    data, mark = to_bytes(text), to_bytes(separator)
    check_list_length(data.count(mark))
    return StringList(map(from_bytes, data.split(mark, max(count - 1, -1))))
