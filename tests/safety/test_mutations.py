"""No slip in a valid file makes any command fault. `tests.support.cli.run` raises what would be a fault."""

import copy
import json
import os
import random

import pytest

from tests.support import whole_product
from tests.support.whole_product import COMMANDS, DUMP, EXPORT

# A long run: APPSETCTL_TEST_MUTATIONS=2000 pytest tests/safety/test_mutations.py
COUNT = int(os.environ.get("APPSETCTL_TEST_MUTATIONS", "6"))
REMOVED = object()
REPLACEMENTS = [
    *(REMOVED, REMOVED, None, None, True, 0, -1, 1.5, 10**30, [], [None], [[]], ["x"], [{}], {}, {"": None}),
    *({"x": {"y": [1]}}, "", " ", "x", "é\n\x1b\0", "{{", "{{ .x }}", "[(", "../..", "/", "9" * 5000, "²"),
]


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def mutated(documents, place, replacement):
    holder = documents = json.loads(json.dumps(documents))
    for key in place[:-1]:
        holder = holder[key]
    if replacement is REMOVED:
        del holder[place[-1]]
    else:
        holder[place[-1]] = copy.deepcopy(replacement)
    return documents


def commands_reading(file):
    if file == DUMP:
        return [("fixtures", "import", DUMP)]
    return [command for command in COMMANDS if file != EXPORT or EXPORT in command]


@pytest.mark.parametrize("command", [*COMMANDS, *commands_reading(DUMP)], ids=" ".join)
def test_the_files_are_valid_to_begin_with(repo, command):
    assert whole_product.start(repo).run(*command).exit_code in (0, 1)


@pytest.mark.parametrize("file", whole_product.inputs())
def test_no_mutation_makes_a_command_fault(repo, file):
    whole_product.start(repo)
    documents = whole_product.inputs()[file]
    mutations = [(place, replacement) for place in places(documents) for replacement in REPLACEMENTS]
    for place, replacement in random.Random(file).sample(mutations, min(COUNT, len(mutations))):
        repo.write({file: mutated(documents, place, replacement)})
        for command in commands_reading(file):
            result = repo.run(*command)
            assert result.exit_code in (0, 1) or result.output, (place, replacement, command)
