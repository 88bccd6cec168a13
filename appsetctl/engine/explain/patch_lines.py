"""From a field of a rendered `templatePatch` back to the line that wrote it."""

import re
from bisect import bisect_right
from itertools import accumulate

from appsetctl.manifests.outline import json_outline, yaml_outline
from appsetctl.model.errors import AppsetctlError
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath
from appsetctl.render.legacy import GO_SPACE
from appsetctl.render.renderer import Renderer

_MARK = "\ue000"  # For private use, so in no real patch.
# In a comment or a string, `}}` does not end an action.
_ACTION = r"""\{\{(?:-?\s?/\*.*?\*/)?(?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|[^}]|\}(?!\}))*+(?:\}\})?"""
_TEXT_OF_ONE_LINE = r"(?:[^{\n]|\{(?!\{))++\n?|\n"


class PatchLines:
    """Renders the patch again with each piece marked by its line.

    The marks change what `{{-` trims, so places are compared by counting what is not white space.
    """

    def __init__(self, source: str, rendered: str, parameters: Json, renderer: Renderer) -> None:
        is_json = rendered.lstrip(GO_SPACE).startswith("{")
        self._outline = json_outline(rendered)[0] if is_json else yaml_outline(rendered)
        self._line_starts = [0, *accumulate(map(_ink, rendered.split("\n")))]
        try:
            parts = renderer.text(_marked(source), parameters).split(_MARK)
        except AppsetctlError:
            parts = []
        self._piece_lines, self._piece_starts = parts[1::2], [0, *accumulate(map(_ink, parts[2::2]))]
        if not all(line.isdecimal() for line in self._piece_lines):
            self._piece_lines = []

    def line_of(self, path: KeyPath) -> int:
        """From 0, within the patch. Its first line where the marks did not survive."""
        line = min(self._outline.nearest(path)[0].line, len(self._line_starts) - 1)
        piece = bisect_right(self._piece_starts, self._line_starts[line]) - 1
        return int(self._piece_lines[piece]) if piece < len(self._piece_lines) else 0


def _marked(source: str) -> str:
    pieces, line = [], 0
    for piece in re.findall(f"(?s){_ACTION}|{_TEXT_OF_ONE_LINE}", source):
        pieces.append(f"{_MARK}{line}{_MARK}{piece}")
        line += piece.count("\n")
    return "".join(pieces)


def _ink(text: str) -> int:
    return len("".join(text.split()))
