"""Parses what stands within one pair of braces. Each rule's docstring is its grammar."""

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_depth
from appsetctl.golang.strconv import unquote
from appsetctl.gotemplate.functions.catalog import FUNCTION_NAMES, explain_unknown
from appsetctl.gotemplate.lexer import Token
from appsetctl.gotemplate.nodes import (
    Command,
    Constant,
    Dot,
    Fields,
    FunctionName,
    Number,
    Operand,
    Pipeline,
    Span,
    Variable,
)
from appsetctl.gotemplate.numbers import read_character, read_number
from appsetctl.gotemplate.tokens import TokenStream

_CONSTANTS = {"true": True, "false": False, "nil": None}
_KEYWORDS = {"block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"}


class PipelineParser:
    def __init__(self, tokens: TokenStream) -> None:
        self.tokens = tokens
        self.variables = {"$"}
        self.declared: list[str] = []  # The order in which `variables` grew, for leaving a block.
        self.depth = 0

    def pipeline(self, closer: str = "close", max_variables: int = 1) -> Pipeline:
        """[variable ["," variable] (":=" | "=")] command {"|" command} ["|"] closer"""
        start = self.tokens.peek().start
        variables, assigns = self._declaration(max_variables)
        commands = [self._command()]
        while self.tokens.peek().kind == "|":
            self.tokens.take()
            if self.tokens.peek().kind == closer:
                break
            commands.append(self._command())
            if isinstance(commands[-1].head, Constant | Number | Dot):
                raise self.tokens.error("only a function can follow |", commands[-1].span.start)
        span = Span(start, self.tokens.position)
        self.tokens.expect(closer, "}}" if closer == "close" else closer)
        return Pipeline(span, tuple(commands), variables, assigns)

    def string(self, token: Token) -> str:
        try:
            return unquote(token.text)
        except GoError as error:
            raise self.tokens.error(str(error), token.start) from None

    def _declaration(self, max_variables: int) -> tuple[tuple[str, ...], bool]:
        names: list[str] = []
        while self.tokens.peek().kind == "variable" and self.tokens.peek(1).kind in (":=", "=", ","):
            name, operator = self.tokens.take().text, self.tokens.take()
            names.append(name)
            if name not in self.variables:
                self.variables.add(name)
                self.declared.append(name)
            if operator.kind != ",":
                return tuple(names), operator.kind == "="
            if len(names) == max_variables or self.tokens.peek().kind != "variable":
                raise self.tokens.error("only `range` declares two variables, and no more", operator.start)
        return tuple(names), False

    def _command(self) -> Command:
        """operand {space operand}"""
        start = self.tokens.peek().start
        operands = [self._operand()]
        while (token := self.tokens.peek()).kind not in ("close", ")", "|"):
            if not token.spaced:
                raise self.tokens.error(f"unexpected {token.text}", token.start)
            operands.append(self._operand())
        return Command(Span(start, self.tokens.position), operands[0], tuple(operands[1:]))

    def _operand(self) -> Operand:
        """term {field}"""
        first = self.tokens.peek()
        term = self._term(self.tokens.take())
        names = [first.text[1:]] if first.kind == "field" and first.text != "." else []
        while (token := self.tokens.peek()).kind == "field" and token.text != "." and not token.spaced:
            if not names and isinstance(term, Constant | Number | Dot):
                raise self.tokens.error(f"unexpected {token.text} after {first.text}", token.start)
            names.append(self.tokens.take().text[1:])
        return Fields(Span(first.start, self.tokens.position), term, tuple(names)) if names else term

    def _term(self, token: Token) -> Operand:
        """ "." | variable | function | literal | "(" pipeline ")" """
        span = Span(token.start, token.end)
        if token.kind == "field":
            return Dot(span)
        if token.kind == "string":
            return Constant(span, self.string(token))
        if token.kind == "variable":
            if token.text not in self.variables:
                raise self.tokens.error(f"undefined variable {token.text}", token.start)
            return Variable(span, token.text)
        if token.kind == "name" and token.text not in _KEYWORDS:
            return self._name(token.text, span)
        if token.kind in ("number", "character"):
            try:
                return (read_number if token.kind == "number" else read_character)(token.text, span)
            except GoError as error:
                raise self.tokens.error(str(error), token.start) from None
        if token.kind != "(":
            raise self.tokens.error(f"expected a value, but found {token.text}", token.start)
        self.depth += 1
        check_depth(self.depth, "blocks and parentheses")
        pipeline = self.pipeline(")")
        self.depth -= 1
        return pipeline

    def _name(self, name: str, span: Span) -> Operand:
        if name in _CONSTANTS:
            return Constant(span, _CONSTANTS[name])
        if name not in FUNCTION_NAMES:
            raise self.tokens.error(explain_unknown(name), span.start)
        return FunctionName(span, name)
