"""No slip in a valid file makes any command fault. `tests.support.cli.run` raises what would be a fault."""

import pytest

from tests.support import whole_product
from tests.support.mutations import REPLACEMENTS, mutated, places, some
from tests.support.whole_product import COMMANDS, DUMP, EXPORT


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
    for place, replacement in some(mutations, 6):
        repo.write({file: mutated(documents, place, replacement)})
        for command in commands_reading(file):
            result = repo.run(*command)
            assert result.exit_code in (0, 1) or result.output, (place, replacement, command)
