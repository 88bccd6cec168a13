"""One slip at a time in a valid document."""

import json
import os
import random

REMOVED = object()
REPLACEMENTS = [
    *(REMOVED, REMOVED, None, None, True, 0, -1, 1.5, 10**30, [], [None], [[]], ["x"], [{}], {}, {"": None}),
    *({"x": {"y": [1]}}, "", " ", "x", "é\n\x1b\0", "{{", "{{ .x }}", "[(", "../..", "/", "9" * 5000, "²"),
]


def some(cases, usually):
    """A seeded few. For a long run: APPSETCTL_TEST_MUTATIONS=2000 pytest tests/safety"""
    count = int(os.environ.get("APPSETCTL_TEST_MUTATIONS", usually))
    return random.Random(0).sample(cases, min(count, len(cases)))


def places(value, path=()):
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(child, (*path, key))


def mutated(documents, place, replacement):
    holder = documents = json.loads(json.dumps(documents))
    for key in place[:-1]:
        holder = holder[key]
    if replacement is REMOVED:
        del holder[place[-1]]
    else:
        holder[place[-1]] = replacement
    return documents
