"""Where a clone keeps its own data."""

import os
from pathlib import Path
from typing import NamedTuple


class Layout(NamedTuple):
    root: Path
    own: Path  # HEAD and the index: each linked worktree has its own.
    common: Path  # Objects, refs and configuration.
    bare: bool


def checkout_at(folder: Path) -> Layout | None:
    own = folder / ".git"
    try:
        if own.is_file():
            own = folder / _first_line(own).removeprefix("gitdir: ")
        common = own / _first_line(own / "commondir") if (own / "commondir").is_file() else own
        return Layout(folder, own, common, bare=False) if _is_git_directory(own, common) else None
    except (OSError, ValueError):
        return None


def bare_at(folder: Path) -> Layout | None:
    try:
        return Layout(folder, folder, folder, bare=True) if _is_git_directory(folder, folder) else None
    except OSError:
        return None


def enclosing(path: Path) -> Layout | None:
    """A checkout wins over a nearer bare repository, which anyone could have committed into it."""
    path = path.resolve()
    folders = [path, *path.parents]
    return next(filter(None, (find(folder) for find in (checkout_at, bare_at) for folder in folders)), None)


def _is_git_directory(own: Path, common: Path) -> bool:
    return (own / "HEAD").is_file() and (common / "objects").is_dir()


def _first_line(file: Path) -> str:
    with file.open("rb") as stream:
        return os.fsdecode(stream.readline(8192).strip())
