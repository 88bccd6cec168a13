"""How yaml.v2 lays out text: which quotes a string gets, and where a long one is folded."""

import re

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_text_length
from appsetctl.golang.yaml_scalars import resolve_plain

INDENT = 2
BREAKS = frozenset("\r\n\x85\u2028\u2029")

_WIDTH = 80
_BREAK = "[\n\u2028\u2029]"  # The others are unprintable too.
_UNPRINTABLE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\ufeff\ufffe-\U0010ffff]")
_NOT_PLAIN = re.compile(
    rf"""\A(?:[ #,\[\]{{}}&*!|>'"%@`]|[-?](?: |\Z)|---|\.\.\.)|:(?: |\Z)| #| \Z|{_BREAK}"""
)
_SEXAGESIMAL = r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?"
_TIME_LAYOUTS = ("2006-1-2T15:4:5.9Z07:00", "2006-1-2t15:4:5.9Z07:00", "2006-1-2 15:4:5.9", "2006-1-2")
_ESCAPES = dict(zip('\0\a\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', '0abtnvfre"\\N_LP', strict=True))


class Writer:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._column = 0
        self._only_bullets = True  # On this line so far.
        self._after_space = True

    def text(self) -> str:
        return "".join(self._parts)

    def _put(self, text: str) -> None:
        self._parts.append(text)
        self._column += len(text)
        self._length += len(text)
        self._only_bullets = self._after_space = False

    def _break_line(self, char: str = "\n") -> None:
        self._put(char)
        self._column, self._only_bullets, self._after_space = 0, True, True

    def start_line(self, indent: int) -> None:
        """Stays on a line that has only bullets, as in `- - a` and `- key: a`."""
        if not self._only_bullets or self._column + (not self._after_space) > indent:
            self._break_line()
        self._put(" " * (indent - self._column))
        self._only_bullets = self._after_space = True
        check_text_length(self._length)

    def word(self, text: str) -> None:
        self._put(text if self._after_space else " " + text)

    def bullet(self, mark: str) -> None:
        self.word(mark)
        self._only_bullets = True

    def key(self, text: str) -> None:
        quote = _style(text)
        self.word(f"{quote}{_escape(text, quote)}{quote}:")

    def string(self, text: str, indent: int) -> None:
        style = _style(text)
        if style == "|":
            kept = text[-2:].strip("\n\u2028\u2029") == ""
            self.word(
                "|"
                + str(INDENT) * (text[0] in " \n\u2028\u2029")
                + ("+" if kept else "-" * (text[-1] not in BREAKS))
            )
            self._break_line()
            self._lines(text, indent, style)
        else:
            self.word(style)
            self._lines(_escape(text, style), indent, style)
            self._put(style)

    def _lines(self, text: str, indent: int, style: str) -> None:
        pieces = re.findall(
            f"{_BREAK}|[^\n\u2028\u2029]+" if style == "|" else f"{_BREAK}| +|[^ \n\u2028\u2029]+", text
        )
        for index, piece in enumerate(pieces):
            at_edge = index == 0 or (index == len(pieces) - 1 and piece == " ")
            may_fold = style != "|" and (piece == " " or (piece[0] == " " and style == '"'))
            if piece in BREAKS:
                self._break_line(piece)
            elif may_fold and not at_edge and self._column > _WIDTH:
                self.start_line(indent)
                self._put(piece[1:] and "\\" + piece[1:])
            else:
                if not self._column and self._only_bullets:
                    self.start_line(indent)
                self._put(piece)


def _style(text: str) -> str:
    """A quotation mark, `|` for a block, or nothing."""
    if _UNPRINTABLE.search(text) or re.search(f" {_BREAK}", text):
        return '"'
    if "\n" in text:
        return '"' if text.endswith(" ") else "|"
    if not _reads_as_string(text) or re.search(f"{_BREAK} ", text):
        return '"'
    return "'" if _NOT_PLAIN.search(text) else ""


def _reads_as_string(text: str) -> bool:
    if not isinstance(resolve_plain(text), str) or re.fullmatch(_SEXAGESIMAL, text):
        return False
    return not (re.match("[0-9]{4}-", text) and any(_is_time(layout, text) for layout in _TIME_LAYOUTS))


def _is_time(layout: str, text: str) -> bool:
    from appsetctl.golang.time_parse import parse_time

    try:
        parse_time(layout, text)
    except GoError:
        return False
    return True


def _escape(text: str, quote: str) -> str:
    if quote != '"':
        return text.replace("'", "''") if quote else text
    # After a leading byte order mark, yaml.v2 escapes every character (templates/to-yaml-edges).
    escaped = "(?s)." if text.startswith("\ufeff") else rf'{_UNPRINTABLE.pattern}|{_BREAK}|["\\]'
    return re.sub(escaped, lambda match: "\\" + _escape_char(match[0]), text)


def _escape_char(char: str) -> str:
    code = ord(char)
    return _ESCAPES.get(char) or (
        f"x{code:02X}" if code < 256 else f"u{code:04X}" if code < 65536 else f"U{code:08X}"
    )
