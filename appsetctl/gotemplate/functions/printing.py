"""Values to text."""

from typing import Any

from appsetctl.golang.fmt import format_value, sprint, sprintln
from appsetctl.golang.limits import check_text_length
from appsetctl.golang.strconv import quote
from appsetctl.golang.unicode import is_printable
from appsetctl.golang.utf8 import from_bytes, in_byte_order, is_invalid, rejoin, to_bytes
from appsetctl.golang.values import ByteList, StringList
from appsetctl.gotemplate.functions.capacity import with_capacity
from appsetctl.gotemplate.functions.registry import SLOW, Cost, function
from appsetctl.gotemplate.run import Run

_HTML_ESCAPES = str.maketrans(
    {'"': "&#34;", "'": "&#39;", "&": "&amp;", "<": "&lt;", ">": "&gt;", "\0": "\ufffd"}
)
_PRINTF = Cost(5, 0.1, 6)
_STEPS_PER_VERB = 5


@function("print")
def print_values(*values: Any) -> str:
    return sprint(values)


@function("println")
def print_line(*values: Any) -> str:
    return sprintln(values)


@function("printf", _PRINTF)
def print_formatted(run: Run, layout: str, *values: Any) -> str:
    from appsetctl.golang.fmt_printf import sprintf

    verbs = layout.count("%")
    run.spend(verbs * _STEPS_PER_VERB)
    if "[" in layout:  # An index lets each verb print the same value again.
        run.spend_on_walk(list(values), verbs * _PRINTF.item, verbs * _PRINTF.character)
    return sprintf(layout, values)


@function("toString")
def to_string(value: Any) -> str:
    return from_bytes(bytes(value)) if isinstance(value, ByteList) else format_value(value)


@function("toStrings")
def to_strings(value: Any) -> list[str]:
    if isinstance(value, StringList):
        return value
    items = value if isinstance(value, list) else [value]
    return with_capacity(StringList(to_string(item) for item in items if item is not None), len(items))


@function("join")
def join(separator: str, value: Any) -> str:
    texts = to_strings(value)
    check_text_length(len(separator) * (len(texts) - 1))
    return separator.join(texts)


@function("sortAlpha")
def sort_alphabetically(run: Run, value: Any) -> list[str]:
    texts = to_strings(value) if isinstance(value, list) else StringList([to_string(value)])
    texts[:] = in_byte_order(texts)  # A list of strings is sorted in place (templates/shared-values).
    run.shared_lists.spread(texts, run)
    return texts


@function("quote", Cost(3, 0.2, 2))
def double_quote(*values: Any) -> str:
    return " ".join([quote(to_string(value)) for value in values if value is not None])


@function("squote")
def single_quote(*values: Any) -> str:
    return " ".join(f"'{format_value(value)}'" for value in values if value is not None)


@function("cat")
def concatenate(*values: Any) -> str:
    return " ".join(format_value(value) for value in values if value is not None)


def _text_to_escape(values: tuple[Any, ...]) -> str:
    return rejoin(sprint(["<no value>" if value is None else value for value in values]))


@function("html", SLOW)
def escape_html(*values: Any) -> str:
    return _text_to_escape(values).translate(_HTML_ESCAPES)


@function("js", SLOW)
def escape_javascript(*values: Any) -> str:
    text = _text_to_escape(values)
    return text.translate({ord(char): _javascript_char(char) for char in set(text)})


def _javascript_char(char: str) -> str:
    if char in "\\'\"":
        return "\\" + char
    is_plain = (is_printable(char) and char not in "<>&=") or char == "\x7f" or is_invalid(char)
    return char if is_plain else f"\\u{ord(char):04X}"


@function("urlquery", SLOW)
def escape_query(*values: Any) -> str:
    from urllib.parse import quote_plus

    return quote_plus(to_bytes(_text_to_escape(values)))
