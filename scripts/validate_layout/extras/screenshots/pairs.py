"""Which pictures are compared with which."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name
from validate_layout.common.folders import pictures_under
from validate_layout.extras.screenshots.areas import Spec


@dataclass(frozen=True)
class Pair:
    id: str
    reference: Path
    candidate: Path
    crops: Sequence[Spec] = ()
    ignored: Sequence[Spec] = ()


@dataclass(frozen=True)
class Matched:
    pairs: list[Pair]
    only_reference: list[str] = field(default_factory=list)
    only_candidate: list[str] = field(default_factory=list)


def match(reference: Path, candidate: Path, order: Sequence[str] = ()) -> Matched:
    """Two files, or the pictures of equal name in two folders."""
    for path in (reference, candidate):
        if not path.exists():
            raise InputError.about(path, "no such file or folder")
    if reference.is_dir() != candidate.is_dir():
        raise InputError(f"{reference} and {candidate}: give two files or two folders, not one of each")
    if not reference.is_dir():
        return Matched([Pair(candidate.stem, reference, candidate)])
    old, new = _picture_names(reference), _picture_names(candidate)
    if not old & new:
        raise InputError(f"{reference} and {candidate}: no picture has the same name in both folders")
    pairs = [Pair(id, reference / name, candidate / name) for id, name in _by_id(old & new, order)]
    return Matched(pairs, sorted(old - new), sorted(new - old))


def pictures_in(path: Path, order: Sequence[str] = ()) -> list[tuple[str, Path]]:
    """The id and file of one picture, or of each in a folder. A folder without any stands for itself."""
    names = _picture_names(path) if path.is_dir() else set()
    return [(id, path / name) for id, name in _by_id(names, order)] or [(path.stem, path)]


def passed_over(folder: Path, known: Collection[Path]) -> list[str]:
    """A warning for each subfolder, linked or not, that is none of `known` and may hold pictures."""
    warnings = []
    real = {os.path.realpath(path) for path in known}
    with suppress(OSError):  # it is a file, or its own error is told elsewhere
        for path in sorted(folder.iterdir()):
            is_hidden = path.name.startswith(".")
            if is_hidden or os.path.isfile(path) or os.path.realpath(path) in real:  # noqa: PTH113
                continue
            listing = pictures_under(path)
            if listing.pictures:
                warnings.append(f"{path}: pictures in subfolders are left out; give this one by itself")
            elif not is_picture_name(path):
                warnings += [f"{place}: {cause}" for place, cause in listing.problems[:1]]
    return warnings


def _picture_names(folder: Path) -> set[str]:
    """Broken links are among them, so that each gets its error line when it is read."""
    listing = pictures_under(folder, deep=False)
    names = {path.name for path in listing.pictures}
    for path, cause in listing.problems:
        if path == folder:
            raise InputError.about(path, cause)
        if path.is_symlink() and not os.path.exists(path):  # noqa: PTH110
            names.add(path.name)
        else:
            console.warn(f"{path}: {cause}")
    return names


def _by_id(names: set[str], order: Sequence[str]) -> list[tuple[str, str]]:
    """Ids in `order` come first. Where `a.png` and `a.jpg` meet, only the PNG is called `a`."""
    stems = Counter(Path(name).stem for name in names)
    ids = {
        name: Path(name).stem if name.endswith(".png") or stems[Path(name).stem] == 1 else name
        for name in names
    }
    rank = {id: index for index, id in enumerate(order)}
    ordered = sorted(names, key=lambda name: (rank.get(ids[name], len(order)), name.casefold(), name))
    return [(ids[name], name) for name in ordered]
