"""Slash-separated paths. Argo CD runs on Linux, so the `os…` functions are the same."""

from appsetctl.gotemplate.functions.registry import Cost, function

_CLEANING = Cost(4, 0.2, 0)


@function("base osBase")
def base(path: str) -> str:
    return (path.rstrip("/").rpartition("/")[2] or "/") if path else "."


@function("dir osDir", _CLEANING)
def directory(path: str) -> str:
    return clean(path[: path.rfind("/") + 1])


@function("clean osClean", _CLEANING)
def clean(path: str) -> str:
    rooted, names = is_absolute(path), list[str]()
    for name in path.split("/"):
        if name == ".." and names and names[-1] != "..":
            names.pop()
        elif name not in ("", ".") and not (name == ".." and rooted):
            names.append(name)
    return "/" * rooted + "/".join(names) or "."


@function("ext osExt")
def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return dot + ending if dot else ""


@function("isAbs osIsAbs")
def is_absolute(path: str) -> bool:
    return path.startswith("/")
