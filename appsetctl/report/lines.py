"""Styled lines, and how they reach a terminal. All text passes through here, and is escaped here."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from appsetctl.report.escaping import in_ascii, visible, without_leading_commands
from appsetctl.report.terminal import Terminal

if TYPE_CHECKING:
    from rich.console import Console

Span = tuple[str, str]  # Text, and its rich style ("" for none).

_LEAST_ROOM = 12  # On a narrow terminal the indent gives way, so that this many cells stay for text.


class Line(NamedTuple):
    spans: Sequence[Span] = ()
    indent: int = 0
    hang: int | None = 2  # The further indent of wrapped parts. None: never wrap, as for a command to copy.


def render_lines(lines: Iterable[Line], terminal: Terminal) -> str:
    rows = []
    for line in lines:
        spans = [(shown(text, terminal), style) for text, style in line.spans if text]
        for indent, part in _wrapped(line._replace(spans=spans), terminal.width):
            texts = (_painted(text, style) if style and terminal.color else text for text, style in part)
            rows.append((" " * indent + "".join(texts)).rstrip(" ") + "\n")
    return without_leading_commands("".join(rows))


def shown(text: str, terminal: Terminal) -> str:
    return visible(text) if terminal.unicode else in_ascii(visible(text))


def cell_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _painted(text: str, style: str) -> str:
    start, end = _escape_codes(style)
    return f"{start}{text}{end}"


@cache
def _escape_codes(style: str) -> list[str]:
    from rich.color import ColorSystem
    from rich.style import Style

    return Style.parse(style).render("\0", color_system=ColorSystem.STANDARD).split("\0")


def _wrapped(line: Line, width: int | None) -> Iterator[tuple[int, Sequence[Span]]]:
    if width is None or line.hang is None or line.indent + sum(cell_width(t) for t, _ in line.spans) <= width:
        yield line.indent, line.spans
        return
    from rich.text import Text

    further = min(line.indent + line.hang, max(width - _LEAST_ROOM, 0))
    first = min(line.indent, further)
    text = Text.assemble(*((text, style or "none") for text, style in line.spans))
    head = text.wrap(_console(), width - first, overflow="fold")[0]
    rest = text[len(text) - len(text.plain[len(head) :].lstrip(" ")) :]
    parts = [head, *rest.wrap(_console(), width - further, overflow="fold")] if rest else [head]
    for number, part in enumerate(parts):
        part.rstrip()
        spans = [(part.plain[span.start : span.end], str(span.style)) for span in part.spans]
        yield further if number else first, spans


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console()
