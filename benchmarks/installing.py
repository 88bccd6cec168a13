"""The checkout as users get it: a wheel in an environment of its own, with compiled bytecode."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def install(folder: Path) -> Path:
    """Returns the environment's interpreter."""
    uv, python = os.environ.get("UV", "uv"), folder / "bin/python"
    package = ["--reinstall-package=appsetctl", str(CHECKOUT)]  # Or uv takes a wheel that it built earlier.
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", python, "--compile-bytecode", *package],
        check=True,
    )
    return python
