"""Files and links in plain folders."""

import os

from tests.support.gitops import as_text


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = as_text(content)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def link(place, target):
    """A relative link, as a commit would hold it."""
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    place.symlink_to(os.path.relpath(target, place.parent), target_is_directory=target.is_dir())
    return place


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
