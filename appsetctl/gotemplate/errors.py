"""A template that Go cannot parse or execute."""

from appsetctl.golang.errors import GoError


class TemplateError(GoError):
    """`line` and `column` count from 1, within the template's source."""

    def __init__(self, message: str, source: str = "", offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.line = source.count("\n", 0, offset) + 1
        self.column = offset - source.rfind("\n", 0, offset)
