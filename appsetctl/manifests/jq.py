"""Deleting what a jq path expression selects, for expressions from anyone.

purejq evaluates. Only forms that select and test are let through, so that an expression cannot build large
values or see the environment; regular expressions are RE2's; and the steps are counted.
"""

import sys
from collections.abc import Iterator
from functools import lru_cache
from types import FrameType
from typing import Any

import purejq
from purejq.builtins import PY_BUILTINS
from purejq.parser import parse
from purejq.prelude import prelude_env

from appsetctl.golang.allowance import allowance
from appsetctl.golang.errors import BeyondReach, GoError
from appsetctl.golang.regexp import compile_regexp
from appsetctl.model.parameters import Json

MAX_STEPS = 1_000_000
_COST_OF_A_STEP = 0.6  # In the steps of the run's allowance.

_FUNCTIONS = frozenset(
    """IN all any arrays ascii_downcase ascii_upcase booleans contains del empty endswith env error first
    getpath has in index inside iterables keys last length limit ltrimstr map not nth nulls numbers objects
    recurse rtrimstr scalars select split startswith strings test to_entries tonumber type
    values""".split()  # noqa: SIM905
)
_OPERATORS = frozenset(("==", "!=", "<", "<=", ">", ">=", "-", "%"))
_BUILDING_FORMS = frozenset(("str", "format", "assign"))

# Argo CD gives its jq no environment either.
_PREAMBLE = (
    "def env: {}; def test($re): _re2_test($re; null); def test($re; $flags): _re2_test($re; $flags); "
)


def _re2_test(text: Any, _environment: Any, patterns: Any, flag_sets: Any) -> Iterator[bool]:
    for pattern in patterns.vals(text):
        for flags in flag_sets.vals(text):
            if not (isinstance(text, str) and isinstance(pattern, str) and isinstance(flags, str | None)):
                raise purejq.JqError("test needs strings")
            modes = "".join(mode for flag, mode in (("i", "(?i)"), ("m", "(?s)")) if flag in (flags or ""))
            try:
                yield compile_regexp(modes + pattern).matches(text)
            except GoError as error:
                raise purejq.JqError(str(error)) from None


PY_BUILTINS["_re2_test", 2] = _re2_test


class Deletion:
    """`del(EXPRESSION)`. Raises GoError if Argo CD cannot compile it, and BeyondReach if we will not."""

    def __init__(self, expression: str) -> None:
        try:
            nodes = list(_nodes(parse(f"del({expression})")))
            for node in nodes:
                _vet(node, nodes)
            self._program = purejq.compile(f"{_PREAMBLE}del({expression})")
        except purejq.JqParseError as error:
            raise GoError(str(error)) from None
        except RecursionError:
            raise BeyondReach("it is nested too deeply") from None

    def apply(self, document: Json) -> Json:
        """One that fails while it runs deletes nothing: updates/ignore-rule-that-fails-is-skipped."""
        steps = 0

        def count(_frame: FrameType, _event: str, _argument: Any) -> None:
            nonlocal steps
            steps += 1
            if steps > MAX_STEPS:
                raise BeyondReach(f"it takes more than {MAX_STEPS:,} steps")

        allowance().earn()
        earlier = sys.getprofile()
        sys.setprofile(count)
        try:
            results = self._program.all(document, vars={"ENV": {}})
        except purejq.JqError:
            return document
        except RecursionError:
            raise BeyondReach("it recurses without end") from None
        finally:
            sys.setprofile(earlier)
            allowance().spend(steps * _COST_OF_A_STEP)
        return (results[0] or {}) if len(results) == 1 and isinstance(results[0], dict | None) else document


@lru_cache(maxsize=256)
def compile_deletion(expression: str) -> Deletion:
    return Deletion(expression)


def _nodes(tree: Any) -> Iterator[Any]:
    if isinstance(tree, tuple | list) and tree[:1] != ("const",):
        yield tree
        for child in tree:
            yield from _nodes(child)


def _vet(node: Any, nodes: list[Any]) -> None:
    match node:
        case ("var", str(name)) if name != "ENV" and not any(other[:1] == ("as",) for other in nodes):
            raise GoError(f"the variable ${name} is not defined")
        case ("call", str(name), list(arguments)):
            signature = (name, len(arguments))
            if signature not in PY_BUILTINS and prelude_env().lookup_func(signature) is None:
                raise GoError(f"the function {name}/{len(arguments)} is not defined")
            if name not in _FUNCTIONS:
                raise BeyondReach(f"appsetctl does not run the function {name}")
        case ("binop", str(operator), *_) if operator not in _OPERATORS:
            raise BeyondReach(f"appsetctl does not run the operator {operator}")
        case ("funcdef" | "reduce" | "foreach", *_):
            raise BeyondReach("appsetctl does not run `def`, `reduce` or `foreach`")
        case (str(form), *_) if form in _BUILDING_FORMS:
            raise BeyondReach("appsetctl does not run assignments, formats or string interpolation")
