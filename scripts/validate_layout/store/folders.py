"""Pairs from the files and folders that a user names."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from validate_layout.common.files import absolute, is_picture_name, natural_key
from validate_layout.run.request import Pair, Unusable
from validate_layout.store.results import PREFIX


def pictures_under(folder: Path, *, deep: bool = True, skip: Collection[str] = ()) -> Iterator[Path]:
    """In natural order, without our own `diff_*` files, hidden folders and folders named in `skip`."""
    for parent, folders, names in os.walk(folder):
        wanted = [name for name in folders if deep and not name.startswith(".") and name.lower() not in skip]
        folders[:] = sorted(wanted, key=natural_key)
        for name in sorted(names, key=natural_key):
            if is_picture_name(name) and not is_diff_name(name):
                yield Path(parent, name)


def is_diff_name(name: str) -> bool:
    return name.lower().startswith(PREFIX)


def loose_pairs(reference: Path, named: Sequence[Path], out: Path | None) -> list[Pair | Unusable]:
    reference = absolute(reference)
    pairs: dict[Path, Pair | Unusable] = {}
    for path in map(absolute, without_globbed_diffs(named)):
        renders = [found for found in pictures_under(path) if found != reference] if path.is_dir() else [path]
        if not renders:
            pairs[path] = Unusable(path.name, f"{path}: no renders in this folder", reference, path)
        for render in renders:
            pairs[render] = Pair(render.stem, reference, render, out or render.parent)
    return list(pairs.values())


def without_globbed_diffs(named: Sequence[Path]) -> Sequence[Path]:
    """`renders/*` also names our own output, from the second run on. A lone file is taken at its word."""
    return [path for path in named if not is_diff_name(path.name) or path.is_dir()] or named
