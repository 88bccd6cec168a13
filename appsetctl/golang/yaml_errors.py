"""Why a YAML text has no value."""

from appsetctl.golang.errors import GoError

MAX_DEPTH = 100


class YamlError(GoError):
    """Go refuses the text. The message never quotes it; `line` counts from 1."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"line {line}: {message}")
        self.message = message
        self.line = line
