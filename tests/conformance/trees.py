"""Folders on disk, written down so that a case can be recorded and laid out again.

A case's `tree` maps each name to a text, `{"size": N}` for a sparse file, `{"hex": DIGITS}`, `{"link": TARGET}`,
or `{"size": N, "head": DIGITS, "tail": DIGITS}` for a file of which only both ends are kept. A name that ends in a slash
is a folder. `$ROOT`, anywhere in a case, stands for the tree's folder.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from cases import Case, Tree

MAGIC_LENGTH = 4


def laid_out(case: Case, root: Path) -> Case:
    """Writes the case's tree, if it has one, and returns the case with `$ROOT` filled in."""
    placed: Case = json.loads(json.dumps(case).replace("$ROOT", str(root)))
    for name, contents in placed.get("tree", {}).items():
        path = root / name
        if name.endswith("/"):
            path.mkdir(parents=True, exist_ok=True)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        match contents:
            case {"link": target}:
                os.symlink(target, path)
            case {"hex": digits}:
                path.write_bytes(bytes.fromhex(digits))
            case {"size": size, "head": head, "tail": tail}:
                path.write_bytes(bytes.fromhex(head).ljust(size - len(tail) // 2, b"\0") + bytes.fromhex(tail))
            case {"size": size}:
                path.touch()
                os.truncate(path, size)
            case text:
                path.write_bytes(text.encode())
    return placed


def _walk(folder: Path, prefix: str = "") -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield f"{prefix}{entry.name}/"
            yield from _walk(Path(entry.path), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def in_listed_order(tree: Tree, root: Path) -> Tree:
    """The tree in the order in which this machine lists it, which is the order that Spark sees."""
    return {name: tree[name] for name in _walk(root) if name in tree}


def _footer_length(data: bytes) -> int:
    """Of a Parquet or ORC file, with all that follows the footer."""
    if data.endswith(b"PAR1"):
        return int.from_bytes(data[-8:-4], "little") + 8
    # ORC ends with a PostScript and its length. The PostScript's first field is the footer's length, as a varint.
    postscript = data[-1 - data[-1] : -1]
    length = 0
    for index, byte in enumerate(postscript[1:]):
        length |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            break
    return length + len(postscript) + 1


def footers(root: Path) -> Tree:
    """The Parquet and ORC files below a folder, without their data. A plan's rows come from the footers alone."""
    tree: Tree = {}
    for name in _walk(root):
        if name.endswith((".parquet", ".orc")):
            data = (root / name).read_bytes()
            tail = data[-_footer_length(data) :]
            head = data[: min(MAGIC_LENGTH, len(data) - len(tail))]
            tree[name] = {"size": len(data), "head": head.hex(), "tail": tail.hex()}
    return tree
