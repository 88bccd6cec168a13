"""The dialect without `goTemplate`: `{{ path.basename }}` stands for a parameter, and nothing else does."""

from collections.abc import Callable
from functools import lru_cache

from appsetctl.golang.limits import check_text_length
from appsetctl.gotemplate.errors import TemplateError
from appsetctl.model.parameters import Json

GO_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def placeholders(text: str) -> list[str]:
    """The names that the text asks for, in order."""
    return [tag.strip(GO_SPACE) for tag in _split(text)[0][1::2]]


@lru_cache(maxsize=4096)
def compile_legacy(text: str) -> Callable[[Json], str]:
    """An unknown name, or one whose value is not a string, stays as written."""
    pieces, unclosed = _split(text)
    if unclosed:
        raise TemplateError("a {{ is never closed", text, len(text) - len(unclosed))
    first = pieces[0]
    slots = [
        (tag.strip(GO_SPACE), "{{" + tag + "}}", after)
        for tag, after in zip(pieces[1::2], pieces[2::2], strict=True)
    ]

    def render(parameters: Json) -> str:
        result = first
        for name, written, after in slots:
            value = parameters.get(name)
            result += (value if name and isinstance(value, str) else written) + after
            check_text_length(len(result))
        return result

    return render


def _split(text: str) -> tuple[list[str], str]:
    """Text and tags in turn, and what follows an unclosed `{{`."""
    # Argo CD looks no further unless some line has a whole tag (templates/legacy).
    if not any("}}" in line.partition("{{")[2] for line in text.split("\n")):
        return [text], ""
    pieces: list[str] = []
    position = 0
    while (start := text.find("{{", position)) >= 0:
        end = text.find("}}", start + 2)
        if end < 0:
            return [*pieces, text[position:]], text[start:]
        pieces += [text[position:start], text[start + 2 : end]]
        position = end + 2
    return [*pieces, text[position:]], ""
