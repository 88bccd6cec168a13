import os
import shutil

import pytest


def require(program):
    """The program's path. Without it the test is skipped, except where `.ci/run` has promised it."""
    found = shutil.which(program)
    if found is None and os.environ.get("APPSETCTL_TEST_ALL_PROGRAMS"):
        pytest.fail(f"{program} is not installed")
    return found or pytest.skip(f"needs {program}")
