"""Folders on disk, written down so that a case can be recorded and laid out again.

A case's `tree` maps each name to a text, `{"size": N}` for a sparse file, `{"hex": DIGITS}` or `{"link": TARGET}`. A
name that ends in a slash is a folder. `$ROOT`, anywhere in a case, stands for the tree's folder.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from cases import Case, Tree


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
