"""The pictures in a folder, and whatever in it can't be looked into."""

import errno
import os
import stat
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from validate_layout.common.files import is_picture_name, natural_key


@dataclass(frozen=True)
class Listing:
    pictures: list[Path] = field(default_factory=list)
    problems: list[tuple[Path, str]] = field(default_factory=list)  # a path, and why it was left out


def pictures_under(folder: Path, *, deep: bool = True, skip: Collection[str] = ()) -> Listing:
    """In natural order, each folder's own pictures before those of its subfolders.

    Hidden files and folders are left out, as are folders whose lower-case name is in `skip`.
    A folder that links lead to is listed once, under its own name if it has one here.
    """
    listing = Listing()
    seen: set[str] = set()
    waiting = deque([folder])
    while waiting:
        current = waiting.popleft()
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        for path in _add_pictures(current, listing, deep, skip):
            if not path.is_symlink():
                waiting.appendleft(path)
            elif Path(real).is_relative_to(os.path.realpath(path)):
                listing.problems.append((path, "is a link that leads round in a loop"))
            else:
                waiting.append(path)
    listing.pictures.sort(key=_place)
    listing.problems.sort(key=lambda problem: _place(problem[0]))
    return listing


def _add_pictures(folder: Path, listing: Listing, deep: bool, skip: Collection[str]) -> list[Path]:
    """Returns the subfolders."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        listing.problems.append((folder, _cause(folder, error)))
        return []
    subfolders = []
    for path in paths:
        if path.name.startswith(".") or path.name.lower() in skip:
            continue
        try:
            mode = path.stat().st_mode
        except OSError as error:
            # A name without a suffix may have been a folder of pictures. A file just deleted is no loss.
            is_wanted = is_picture_name(path) or (deep and not path.suffix)
            if is_wanted and (error.errno != errno.ENOENT or path.is_symlink()):
                listing.problems.append((path, _cause(path, error)))
            continue
        if stat.S_ISDIR(mode):
            subfolders += [path] if deep else []
        elif is_picture_name(path) and stat.S_ISREG(mode):
            listing.pictures.append(path)
        elif is_picture_name(path):
            listing.problems.append((path, "is a pipe or a device, not a file"))
    return subfolders


def _cause(path: Path, error: OSError) -> str:
    if error.errno == errno.ELOOP:
        return "is a link that leads round in a loop"
    if error.errno == errno.ENOENT:
        return "is a link to something that is not there" if path.is_symlink() else "no such folder"
    return f"can't be read ({error.strerror})"


def _place(path: Path) -> tuple[list[list[int | str]], list[int | str]]:
    return [natural_key(part) for part in path.parent.parts], natural_key(path.name)
