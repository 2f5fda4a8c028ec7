"""Which of the files that a user points at are renders."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from validate_layout.common.folders import pictures_under
from validate_layout.store.file_names import has_our_prefix, is_ours

_UPSCALE = re.compile(r"(.+)_\d+k_\d{8}_\d{6}", re.IGNORECASE)


@dataclass(frozen=True)
class Renders:
    paths: list[Path]
    problems: list[tuple[Path, str]]  # what could not be looked into, and why
    left_out: list[tuple[Path, str]]  # pictures that were passed over on purpose, and why


def renders_under(folder: Path, *, skip: Collection[str] = (), without_upscales: bool = False) -> Renders:
    listing = pictures_under(folder, skip=skip)
    stems = {path.stem for path in listing.pictures}
    renders = Renders([], listing.problems, [])
    for path in listing.pictures:
        if is_ours(path):
            continue
        if has_our_prefix(path):
            renders.left_out.append((path, "its name starts like a diff picture's"))
        elif without_upscales and (upscale := _UPSCALE.fullmatch(path.stem)) and upscale[1] in stems:
            renders.left_out.append((path, f"it is an upscale of {upscale[1]}"))
        else:
            renders.paths.append(path)
    return renders


def without_our_files(named: Sequence[Path]) -> Sequence[Path]:
    """`renders/*` also names our own output, from the second run on. A lone file is taken at its word."""
    return [path for path in named if not is_ours(path)] or named
