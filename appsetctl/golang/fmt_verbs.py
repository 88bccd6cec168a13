"""Applies one of `printf`'s verbs to a value of any type. A list or map passes it on to its items."""

from collections.abc import Iterable
from typing import Any

from appsetctl.golang.errors import BeyondReach
from appsetctl.golang.fmt_scalars import Flags, format_integer, format_real, format_string
from appsetctl.golang.limits import check_text_length
from appsetctl.golang.utf8 import from_bytes, in_byte_order
from appsetctl.golang.values import ByteList, Nil, Stringer, Struct, kind_of, type_of

_ADDRESS = "it prints an address in Argo CD's memory"


def format_with_verb(value: Any, verb: str, flags: Flags) -> str:
    if value is None:
        return flags.pad("<nil>") if verb in "vT" else f"%!{verb}(<nil>)"
    if verb == "T":
        return flags.pad(type_of(value)[: flags.precision])
    if verb == "p" and kind_of(value) in ("map", "slice", "ptr"):
        raise BeyondReach(_ADDRESS)
    if verb in "pw" and not isinstance(value, ByteList):
        return _Formatter(verb, flags).complain(value)
    return _Formatter(verb, flags).format(value, nested=False)


class _Formatter:
    def __init__(self, verb: str, flags: Flags, calls_methods: bool = True) -> None:
        self.verb = verb
        self.flags = flags
        self.calls_methods = calls_methods

    def complain(self, value: Any) -> str:
        shown = _Formatter("v", self.flags, calls_methods=False).format(value, nested=False)
        return f"%!{self.verb}({type_of(value)}={shown})"

    def format(self, value: Any, nested: bool = True) -> str:
        verb, flags = self.verb, self.flags
        if value is None:
            return "interface {}(nil)" if flags.go_syntax else "<nil>"
        if isinstance(value, Stringer) and self.calls_methods and verb in "vsxXq" and not flags.go_syntax:
            value = value.string()
        elif isinstance(value, ByteList) and verb in "sqxX":
            value = from_bytes(bytes(value))
        if isinstance(value, list | dict):
            return self._collection(value, nested)
        if isinstance(value, Struct):
            return self._struct(value, nested)
        text = self._scalar(value)
        return self.complain(value) if text is None else text

    def _scalar(self, value: Any) -> str | None:
        verb, flags = self.verb, self.flags
        if isinstance(value, str):
            return format_string(value, verb, flags)
        if isinstance(value, bool):
            return flags.pad(str(value).lower()) if verb in "tv" else None
        if isinstance(value, int):
            return format_integer(value, verb, flags)
        if isinstance(value, float):
            return format_real(value, verb, flags)
        real = format_real(value.real, verb, flags)
        return real and f"({real}{format_real(value.imag, verb, flags._replace(plus=True))}i)"

    def _collection(self, value: list[Any] | dict[str, Any], nested: bool) -> str:
        if isinstance(value, dict):
            items = self._join(
                f"{self.format(key)}:{self.format(value[key])}" for key in in_byte_order(value)
            )
        else:
            items = self._join(map(self.format, value))
        if not self.flags.go_syntax:
            return f"map[{items}]" if isinstance(value, dict) else f"[{items}]"
        name = "[]byte" if isinstance(value, ByteList) and not nested else type_of(value)
        return f"{name}(nil)" if isinstance(value, Nil) else f"{name}{{{items}}}"

    def _struct(self, value: Struct, nested: bool) -> str:
        is_pointer = kind_of(value) == "ptr"
        if value.holds_pointers or (is_pointer and nested):
            raise BeyondReach(f"it prints the inside of a {value.go_type}, which is not modelled")
        named = self.flags.go_syntax or self.flags.field_names
        items = self._join(f"{name}:" * named + self.format(field) for name, field in value.fields().items())
        return "&" * is_pointer + value.go_type.lstrip("*") * self.flags.go_syntax + f"{{{items}}}"

    def _join(self, parts: Iterable[str]) -> str:
        """A width applies to each item, so the whole can be far longer than the value."""
        kept, length = [], 0
        for part in parts:
            length += len(part)
            check_text_length(length)
            kept.append(part)
        return (", " if self.flags.go_syntax else " ").join(kept)
