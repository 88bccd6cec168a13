"""`--out-dir`: one file for each Application, all or none, and never at the cost of someone else's file."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from appsetctl.cli.output import unwritable
from appsetctl.manifests.writer import dump_yaml
from appsetctl.model.application import Application
from appsetctl.model.errors import CannotPredict
from appsetctl.workspace.links import refuse_links_out

_LONGEST_STEM = 200
_WINDOWS_DEVICES = frozenset(
    ("con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)))
)


def write_applications(folder: Path, applications: Sequence[Application]) -> None:
    refuse_links_out([folder], Path.cwd())
    files = _file_names(applications)
    try:
        present = list(folder.iterdir()) if folder.exists() else []
        ours = {path.name for path in present if _is_ours(path)}
        for path in present:
            if path.name.lower() in files and path.name not in ours:
                fix = "Move it away, or choose another folder."
                raise CannotPredict(
                    f"{path} was not written by appsetctl, and is in the way", fix=fix, code="unwritable"
                )
        _replace(folder, ours, files)
    except OSError as error:
        raise unwritable(str(folder), error) from None


def _marker(file_name: str) -> str:
    """It holds the file's name, so that a copy made by hand is not taken for ours."""
    return f"# appsetctl generate wrote {file_name}, and will replace or remove it.\n"


def _is_ours(path: Path) -> bool:
    if path.suffix != ".yaml" or path.is_symlink() or not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline(1000) == _marker(path.name)


def _file_names(applications: Sequence[Application]) -> dict[str, Application]:
    """Any name, even `../x` or a duplicate, gets a file of its own inside the folder, on any file system."""
    files: dict[str, Application] = {}
    copies: dict[str, int] = {}
    for application in applications:
        stem = quote(application.name, safe="", errors="replace").replace("~", "%7e").lower()[:_LONGEST_STEM]
        if stem.partition(".")[0] in ("", *_WINDOWS_DEVICES):
            stem = f"_{stem}"
        copies[stem] = copies.get(stem, 0) + 1
        files[f"{stem}~{copies[stem]}.yaml" if copies[stem] > 1 else f"{stem}.yaml"] = application
    return files


def _replace(folder: Path, old: set[str], new: dict[str, Application]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=".appsetctl-", dir=folder))
    moves = [(folder / name, stage / f"{name}.old") for name in old] + [
        (stage / f"{n}.new", folder / n) for n in new
    ]
    done = 0
    try:
        for name, application in new.items():
            text = _marker(name) + dump_yaml(application.manifest)
            (stage / f"{name}.new").write_bytes(text.encode(errors="replace"))
        for source, target in moves:
            done += 1
            source.replace(target)
    except BaseException:
        for source, target in reversed(moves[:done]):
            if not source.exists():
                target.replace(source)
        shutil.rmtree(stage)
        raise
    shutil.rmtree(stage)
