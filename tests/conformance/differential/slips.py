"""Slips of the pen: one small random change somewhere in a manifest or a patch."""

import copy

# The lab serves these from itself, by name, so a changed one would ask about another world.
_ADDRESSES = ("repoURL", "api")


def with_slip(choose, document, directives=()):
    """`directives` are further fields that may appear."""
    document = copy.deepcopy(document)
    target = choose.one(*_maps(document))
    key = choose.one(*(key for key in target if key not in _ADDRESSES), "unknown")
    value = target.pop(key, 1)
    emptied = type(value)() if value is not None else ""
    target |= choose.one(
        *({}, {key: None}, {key: emptied}, {key: emptied}, {key: choose.scalar()}),
        *({f"{key}x": value}, {key.capitalize(): value}),
        *({key: value} | directive for directive in directives),
    )
    return document


def _maps(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _maps(item)
