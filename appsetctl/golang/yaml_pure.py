"""ruamel.yaml's Python parser, adjusted where it disagrees with Go: tabs, escapes, anchors, block scalars."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.reader import Reader
from ruamel.yaml.scanner import Scanner, ScannerError

_BLANKS = " \t"
_BREAKS = "\r\n\x85\u2028\u2029"
_SEPARATORS = _BLANKS + _BREAKS + "\0"


def pure_events(text: str) -> Callable[[], Any]:
    yaml = YAML(typ="safe", pure=True)
    yaml.version = (1, 1)
    yaml.Reader, yaml.Scanner = _GoReader, _GoScanner
    yaml.top_level_block_style_scalar_no_indent_error_1_1 = True
    events = yaml.parse(text)
    return lambda: next(events)


class _GoReader(Reader):
    forward = Reader.forward_1_1  # It counts U+0085, U+2028 and U+2029 as line breaks.


class _GoScanner(Scanner):
    ESCAPE_REPLACEMENTS = Scanner.ESCAPE_REPLACEMENTS | {"'": "'"}

    def scan_to_next_token(self) -> None:
        if not self.allow_simple_key:
            self._take(_BLANKS)
        super().scan_to_next_token()

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> list[str]:
        blanks = self._take(_BLANKS)
        breaks = []
        while self.reader.peek() in _BREAKS:
            breaks.append(self.scan_line_break())
            self.allow_simple_key = True
            if self.reader.prefix(3) in ("---", "...") and self.reader.peek(3) in _SEPARATORS:
                return []
            if "\t" in self._take(_BLANKS)[:indent]:
                self._fail("found a tab character that violates indentation")
        if not breaks:
            return [blanks] if blanks else []
        return breaks if breaks[0] != "\n" else breaks[1:] or [" "]

    def scan_anchor(self, TokenClass: Any) -> Any:
        start_mark = self.reader.get_mark()
        self.reader.forward()
        name = self._take("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")
        if not name or self.reader.peek() not in _SEPARATORS + "?:,]}%@`":
            self._fail("an anchor's name may hold only letters, digits, '-' and '_'")
        return TokenClass(name, start_mark, self.reader.get_mark())

    def scan_flow_scalar(self, style: str) -> Any:
        try:
            token = super().scan_flow_scalar(style)
        except (ValueError, OverflowError):
            self._fail("found invalid Unicode character escape code")
        if re.search("[\ud800-\udfff]", token.value):
            self._fail("found invalid Unicode character escape code")
        return token

    def scan_block_scalar_indicators(self, start_mark: Any) -> tuple[bool | None, int | None]:
        header = self._take("+-0123456789")
        if not re.fullmatch("[-+]?[1-9]?|[1-9][-+]", header):
            self._fail("the header of a block scalar is not valid")
        self._take(_BLANKS)
        digit = header.strip("+-")
        return None if digit == header else "+" in header, int(digit) if digit else None

    def scan_block_scalar_indentation(self) -> tuple[list[str], int, Any]:
        breaks: list[str] = []
        indent = 0
        while True:
            indent = max(indent, len(self._take(" ")))
            if self.reader.peek() == "\t":
                self._fail("found a tab character where an indentation space is expected")
            if self.reader.peek() not in _BREAKS:
                return breaks, indent, self.reader.get_mark()
            breaks.append(self.scan_line_break())

    def _take(self, characters: str) -> str:
        length = 0
        while self.reader.peek(length) in characters:
            length += 1
        taken: str = self.reader.prefix(length)
        self.reader.forward(length)
        return taken

    def _fail(self, problem: str) -> NoReturn:
        raise ScannerError(None, None, problem, self.reader.get_mark())
