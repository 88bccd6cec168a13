"""YAML text as a stream of ruamel.yaml's events, from its C parser where that is installed."""

import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

from ruamel.yaml.error import MarkedYAMLError, YAMLError

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.yaml_errors import YamlError

Result = TypeVar("Result")
NextEvent = Callable[[], Any]

_FORBIDDEN = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_UNKNOWN_DIRECTIVE = r"(?:\s|#.*)*+(?<![^\n])%(?!YAML[ \t]+1\.1\s|TAG\s)"
_BOM, _FOR_BOM = "\ufeff", "\U0010fffd"
# Go accepts these (`[https://x]`, `"\'"`), and the C parser does not.
_C_IS_STRICTER = ("found unexpected ':'", "found unknown escape character")


def consume(text: str, consumer: Callable[[NextEvent], Result]) -> Result:
    """Run `consumer` over the text's events; it runs again if the C parser has to give up."""
    if forbidden := re.search(_FORBIDDEN, text):
        line = text.count("\n", 0, forbidden.start()) + 1
        raise YamlError("found a control character, or bytes that are not UTF-8", line)
    if re.match(_UNKNOWN_DIRECTIVE, text):
        raise YamlError("found a directive other than %YAML 1.1 or %TAG", 1)
    if _BOM in text[1:]:
        return _consume_with_inner_boms(text, consumer)
    try:
        if next_event := _c_events(text):
            try:
                return consumer(_refusing_escaped_slash(next_event, text))
            except MarkedYAMLError as error:
                if error.problem not in _C_IS_STRICTER:
                    raise
        from appsetctl.golang.yaml_pure import pure_events

        return consumer(_refusing_escaped_slash(pure_events(text), text))
    except YAMLError as error:
        raise _without_excerpt(error) from None
    except UnicodeDecodeError:
        raise YamlError("a tag is not UTF-8") from None


def _consume_with_inner_boms(text: str, consumer: Callable[[NextEvent], Result]) -> Result:
    """Go reads them as letters, and both parsers skip some (git-files/byte-order-mark-in-mid-file)."""
    if text[0] == _BOM or re.search(f"(?i){_FOR_BOM}|{ord(_FOR_BOM):x}", text):
        raise BeyondReach("it has stray byte order marks (U+FEFF)")

    def restored(next_event: NextEvent) -> Any:
        event = next_event()
        if isinstance(getattr(event, "value", None), str):
            event.value = event.value.replace(_FOR_BOM, _BOM)
        return event

    return consume(text.replace(_BOM, _FOR_BOM), lambda next_event: consumer(lambda: restored(next_event)))


def _refusing_escaped_slash(next_event: NextEvent, text: str) -> NextEvent:
    """Go does not know this escape, though JSON and both parsers do (render/yaml-syntax)."""

    def checked() -> Any:
        event = next_event()
        if getattr(event, "style", None) == '"':
            source = text[event.start_mark.index : event.end_mark.index]
            if "\\/" in source.replace("\\\\", ""):
                raise YamlError("found unknown escape character", event.start_mark.line + 1)
        return event

    return checked if "\\/" in text else next_event


def _c_events(text: str) -> NextEvent | None:
    if os.environ.get("APPSETCTL_PURE_YAML") == "1":
        return None
    try:
        from _ruamel_yaml import CParser  # type: ignore[import-not-found,import-untyped,unused-ignore]
    except ImportError:
        return None
    next_event: NextEvent = CParser(text.encode()).get_event
    return next_event


def _without_excerpt(error: YAMLError) -> YamlError:
    if not isinstance(error, MarkedYAMLError):
        return YamlError("the text is not YAML")
    problem = re.sub(
        r"(,? but (found|got) | ['\"].*['\"](?= that cannot)|(?<=handle) ).*", "", error.problem or ""
    )
    if "unknown escape" in problem:
        problem = "found unknown escape character"
    # What is never closed is noticed far from where it was opened.
    unclosed = re.search("quoted scalar|simple key|flow (mapping|sequence)", error.context or "")
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    return YamlError(f"{problem} {error.context or ''}".strip(), mark.line + 1 if mark else None)
