"""Regular expressions. Only `regexMatch` swallows the error of a bad one."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from appsetctl.golang.errors import GoError
from appsetctl.golang.limits import check_text_length
from appsetctl.golang.regexp import Match, Regexp, compile_regexp
from appsetctl.golang.values import NilStringList, StringList
from appsetctl.gotemplate.functions.capacity import grown
from appsetctl.gotemplate.functions.registry import SLOW, function
from appsetctl.gotemplate.run import Run

_STEPS_TO_PARSE_A_CHARACTER = 10


def _compiled(run: Run, pattern: str) -> Regexp:
    run.spend(len(pattern) * _STEPS_TO_PARSE_A_CHARACTER)
    regexp = compile_regexp(pattern)
    run.spend(regexp.program.size * 2)
    return regexp


def _matches(run: Run, pattern: str, text: str, limit: int = -1) -> Iterator[Match]:
    return islice(_compiled(run, pattern).find_all(text, run), None if limit < 0 else limit)


@function("mustRegexMatch")
def must_match(run: Run, pattern: str, text: str) -> bool:
    return _compiled(run, pattern).matches(text, run)


@function("regexMatch")
def match_or_false(run: Run, pattern: str, text: str) -> bool:
    try:
        return must_match(run, pattern, text)
    except GoError:
        return False


@function("regexFind mustRegexFind")
def find(run: Run, pattern: str, text: str) -> str:
    return "".join(find_all(run, pattern, text, 1))


@function("regexFindAll mustRegexFindAll")
def find_all(run: Run, pattern: str, text: str, limit: int) -> list[str]:
    found = StringList(text[match[0] : match[1]] for match in _matches(run, pattern, text, limit))
    return grown(found, initial_capacity=10) if found else NilStringList()


@function("regexSplit mustRegexSplit")
def split(run: Run, pattern: str, text: str, limit: int) -> list[str]:
    matches = list(_matches(run, pattern, text, limit))
    if limit == 0:
        return NilStringList()
    if pattern and not text:
        return StringList([""])
    parts, position, last_start = StringList(), 0, 0
    for start, end, *_ in matches:
        if len(parts) == limit - 1:
            break
        if end:
            parts.append(text[position:start])
        position, last_start = end, start
    if last_start != len(text):
        parts.append(text[position:])
    return grown(parts, initial_capacity=len(matches) or 1)


@function("regexReplaceAll mustRegexReplaceAll")
def replace_all(run: Run, pattern: str, text: str, replacement: str) -> str:
    regexp = _compiled(run, pattern)

    def expanded(match: Match) -> Iterable[str]:
        run.spend(2 + len(replacement) / 20 + replacement.count("$") * (3 + len(match) / 20))
        return regexp.expand(replacement, text, match)

    return _replace(regexp.find_all(text, run), text, expanded)


@function("regexReplaceAllLiteral mustRegexReplaceAllLiteral")
def replace_all_literally(run: Run, pattern: str, text: str, replacement: str) -> str:
    return _replace(_matches(run, pattern, text), text, lambda match: [replacement])


def _replace(matches: Iterable[Match], text: str, pieces_for: Callable[[Match], Iterable[str]]) -> str:
    parts, position, added = [], 0, 0
    for match in matches:
        parts.append(text[position : match[0]])
        for piece in pieces_for(match):
            added += len(piece)
            check_text_length(added)
            parts.append(piece)
        position = match[1]
    return "".join(parts) + text[position:]


@function("regexQuoteMeta", SLOW)
def quote_meta(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)
