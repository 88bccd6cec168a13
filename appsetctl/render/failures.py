"""A failed template, told in the ApplicationSet's terms."""

import re

from appsetctl.gotemplate.errors import TemplateError
from appsetctl.manifests.wording import near_name
from appsetctl.model.differences import dotted
from appsetctl.model.errors import AppsetctlError, ArgoCDError, CannotPredict
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath

_MOST_NAMES = 20


class StringFailed(Exception):
    """The string at `path`, within the tree that is being rendered, could not be."""

    def __init__(self, path: KeyPath, cause: Exception) -> None:
        self.path = path
        self.cause = cause


def template_failure(
    cause: Exception, key_path: KeyPath, parameters: Json, subject: str = ""
) -> AppsetctlError:
    """`subject` names the element, file or cluster that it failed on."""
    where = (dotted(key_path) or "the template") + (f", for {subject}" if subject else "")
    line_offset = max(getattr(cause, "line", None) or 1, 1) - 1
    if isinstance(cause, TemplateError):
        message, fix = f"{where}: {cause.message}", _fix(cause.message, parameters)
        return ArgoCDError(
            message, fix=fix, code="template-error", key_path=key_path, line_offset=line_offset
        )
    fix = "Simplify the template, or leave this ApplicationSet out with --skip-set."
    return CannotPredict(f"{where}: {cause}", fix=fix, key_path=key_path, line_offset=line_offset)


def _fix(message: str, parameters: Json) -> str:
    if missing := re.search(r'no entry for key "(.*?)"', message):
        if near := near_name(missing[1], _names_within(parameters)):
            return f"Did you mean `{near}`? For a key that may be absent, use `dig` or `index`."
        names = ", ".join(sorted(parameters)[:_MOST_NAMES]) or "none"
        return f"For a key that may be absent, use `dig` or `index`. The parameters are: {names}."
    if (function := re.search(r'function "(.*?)" not defined', message)) and function[1] in parameters:
        return f"With goTemplate, a parameter begins with a dot: `.{function[1]}`."
    if "option" in message and "missingkey=" in message:
        return "Correct `goTemplateOptions`."
    if 'cannot read "' in message:
        return "A part of that path is absent or is not a map: guard it with `with`, or use `dig`."
    return "Correct the template; `appsetctl explain --eval` tries one out."


def _names_within(parameters: Json, depth: int = 3) -> list[str]:
    names = list(parameters)
    for value in parameters.values():
        if depth and isinstance(value, dict):
            names += _names_within(value, depth - 1)
    return names
