"""A git repository as a clone has it: packed, checked out, and with a remote."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

_IDENTITY = {
    f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}


def create_repository(folder: Path, url: str, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch=main")
    git(folder, "remote", "add", "origin", url)
    stream = ["commit refs/heads/main\ncommitter benchmark <benchmark> 1767225600 +0000\ndata 0\n"]
    stream += [f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items()]
    git(folder, "-c", "fastimport.unpackLimit=0", "fast-import", given="".join(stream))
    git(folder, "reset", "--hard")


def git(folder: Path, *arguments: str, given: str = "") -> None:
    environment = os.environ | _IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "gc.auto=0", *arguments]
    subprocess.run(
        command, cwd=folder, input=given.encode(), env=environment, check=True, capture_output=True
    )
