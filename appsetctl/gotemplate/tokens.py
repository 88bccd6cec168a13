"""The parser's view of the tokens."""

from appsetctl.gotemplate.errors import TemplateError
from appsetctl.gotemplate.lexer import Token, tokenize


class TokenStream:
    def __init__(self, source: str) -> None:
        self.source = source
        self.taken = 0
        self.position = 0  # The end of the last token taken.
        self._tokens = tokenize(source)
        self._ahead: list[Token] = []

    def peek(self, distance: int = 0) -> Token:
        while len(self._ahead) <= distance:
            self._ahead.append(next(self._tokens))
        return self._ahead[distance]

    def take(self) -> Token:
        token = self._ahead.pop(0) if self._ahead else next(self._tokens)
        self.taken += 1
        self.position = token.end
        return token

    def take_keyword(self, *keywords: str) -> str | None:
        token = self.peek()
        return self.take().text if token.kind == "name" and token.text in keywords else None

    def expect(self, kind: str, description: str) -> Token:
        token = self.take()
        if token.kind != kind:
            raise self.error(f"expected {description}, but found {token.text}", token.start)
        return token

    def error(self, message: str, offset: int) -> TemplateError:
        return TemplateError(message, self.source, offset)
