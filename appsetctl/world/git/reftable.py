"""Refs in git's reftable format. dulwich's reader silently stops after a table's first block."""

from collections.abc import Iterator
from pathlib import Path

from appsetctl.world.git.index import read_varint
from appsetctl.world.git.tree import decode_path

_DELETED, _SYMBOLIC = 0, 3  # Types 1 and 2 hold that many ids: the object, then what a tag peels to.


def read_tables(folder: Path) -> dict[str, str]:
    """Each ref with what its loose file would hold. Raises OSError or ValueError."""
    refs: dict[str, str] = {}
    for name in (folder / "tables.list").read_text(encoding="ascii").split():  # The oldest first.
        try:
            refs.update(_table((folder / name).read_bytes()))
        except IndexError as error:
            raise ValueError(f"{name} is cut short") from error
    return {name: value for name, value in refs.items() if value}


def _table(data: bytes) -> Iterator[tuple[str, str]]:
    """table = header {"r" length records restarts padding} other blocks"""
    if data[:5] not in (b"REFT\1", b"REFT\2"):
        raise ValueError("not a reftable")
    position = 24 if data[4] == 1 else 28
    id_size = 32 if data[24:position] == b"s256" else 20
    start = 0  # The first block's length counts the header.
    while data[position] == ord("r"):
        end = start + int.from_bytes(data[position + 1 : position + 4])
        if not position < end < len(data):
            raise ValueError("a reftable's block has a wrong length")
        restarts = int.from_bytes(data[end - 2 : end])
        yield from _records(data[position + 4 : end - 2 - 3 * restarts], id_size)
        while not data[end]:
            end += 1
        start = position = end


def _records(data: bytes, id_size: int) -> Iterator[tuple[str, str]]:
    """record = shared-length (suffix-length << 3 | type) suffix update-index value"""
    position, name = 0, b""
    while position < len(data):
        shared, position = read_varint(data, position)
        packed, position = read_varint(data, position)
        length, kind = divmod(packed, 8)
        name = name[:shared] + data[position : position + length]
        _, position = read_varint(data, position + length)
        if kind == _SYMBOLIC:
            length, position = read_varint(data, position)
            value = "ref: " + decode_path(data[position : position + length])
        else:
            length = kind * id_size
            value = "" if kind == _DELETED else data[position : position + id_size].hex()
        position += length
        yield decode_path(name), value
