"""Where change is allowed, as users name it: boxes, mask pictures and elements' names. Needs no library."""

import os
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute, path_from_text
from validate_layout.common.sources import Source, is_url, source_of

Ignored: TypeAlias = Box | Path | str  # a box, a mask's file or an element's name

_BOX_LIKE = re.compile(r"[\[(]?[-+\d\s.,;%]+[\])]?")
_FILE_LIKE = re.compile(r"[/\\]|\.\w+$")


def parse_region(text: str, folder: Path = Path()) -> Ignored:
    """A mask is looked for from `folder`. Text that is no file, and is not written like one, is a name."""
    if box := _box_in(text):
        return box
    if is_url(text):
        raise InputError.about(text[:200], "is a URL, which is not opened; download it, and name the file")
    path = folder / path_from_text(text.replace("\0", ""))
    if not text.strip():
        raise InputError("nothing to ignore was named: give a box, a mask or an element's name")
    is_a_file = _FILE_LIKE.search(text) or (os.access(path, os.F_OK) and path.is_file())
    return absolute(path) if is_a_file else " ".join(text.split())


def regions_in(cell: Any, folder: Path) -> tuple[Ignored, ...]:
    """Of a pairs file: one, a list, or a text with `;` or a new line between them."""
    if isinstance(cell, str):
        return tuple(parse_region(text, folder) for text in _parts(cell))
    if not isinstance(cell, list | None):
        raise InputError("ignore takes boxes, masks or names, such as 0.1,0.2,0.35,0.6")
    if cell and all(isinstance(each, Real) for each in cell):
        return (checked_box(cell),)
    return tuple(region for each in cell or () for region in regions_in(each, folder))


def regions_without_files(text: str) -> tuple[Box | str, ...]:
    """Boxes and names from a caller who may have no file of this machine opened."""
    if paths := [part for part in _parts(text) if not _box_in(part) and _FILE_LIKE.search(part)]:
        raise InputError(f"ignore: no path or URL is opened, so send {paths[0][:200]!r} as a file")
    return tuple(_box_in(part) or " ".join(part.split()) for part in _parts(text))


def _parts(text: str) -> list[str]:
    is_one_box = _BOX_LIKE.fullmatch(text.strip()) and len(re.findall(r"[\d.]+", text)) == 4
    return [part.strip() for part in ([text] if is_one_box else re.split(r"[;\n]", text)) if part.strip()]


def _box_in(text: str) -> Box | None:
    if not _BOX_LIKE.fullmatch(text.strip()):
        return None
    return checked_box(re.split(r"[\s,;]+", text.strip().strip("[]()").strip()))


def checked_box(values: Sequence[float | str]) -> Box:
    try:
        x0, y0, x1, y1 = map(float, values)
        if 0 <= x0 < x1 <= 1 and 0 <= y0 < y1 <= 1:
            return x0, y0, x1, y1
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        f"{','.join(map(str, values))} is no box to ignore: give left,top,right,bottom "
        "as fractions of the reference, such as 0.1,0.2,0.35,0.6"
    )


def regions_of(ignore: Any) -> tuple[Box | Source | str, ...]:
    """Boxes, masks and names as a caller lists them. One mask needs no list round it."""
    is_list = (
        isinstance(ignore, Iterable) and not isinstance(ignore, str | bytes) and not hasattr(ignore, "read")
    )
    is_one_mask = getattr(ignore, "ndim", 0) >= 2 and ignore.shape[1] != 4
    return tuple(map(_region, ignore if is_list and not is_one_mask else [] if ignore is None else [ignore]))


def _region(given: Any) -> Box | Source | str:
    if isinstance(given, Real):
        raise InputError("ignore takes a list of boxes, such as [(0.1, 0.2, 0.35, 0.6)]")
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1:
        return checked_box(given)
    if str(getattr(given, "dtype", "")) == "bool":
        given = given.astype("uint8") * 255
    region = parse_region(given) if isinstance(given, str) else given
    return region if isinstance(region, tuple | str) else source_of(region, "the mask")
