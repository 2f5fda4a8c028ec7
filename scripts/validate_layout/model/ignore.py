"""Where change is allowed, as users name it: boxes and mask pictures. Needs no library."""

import re
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute
from validate_layout.common.sources import Source, is_url, source_of

BoxOrMask: TypeAlias = Box | Path

_BOX_LIKE = re.compile(r"[\[(]?[-+\d\s.,;%]+[\])]?")


def parse_region(text: str) -> BoxOrMask:
    if _BOX_LIKE.fullmatch(text.strip()):
        return checked_box(re.split(r"[\s,;]+", text.strip().strip("[]()").strip()))
    if is_url(text):
        raise InputError.about(text[:200], "is a URL, which is not opened; download it, and name the file")
    return absolute(text)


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


def regions_of(ignore: Any) -> tuple[Box | Source, ...]:
    """Boxes and masks as a caller lists them. One mask needs no list round it."""
    is_list = (
        isinstance(ignore, Iterable) and not isinstance(ignore, str | bytes) and not hasattr(ignore, "read")
    )
    is_one_mask = getattr(ignore, "ndim", 0) >= 2 and ignore.shape[1] != 4
    return tuple(map(_region, ignore if is_list and not is_one_mask else [] if ignore is None else [ignore]))


def _region(given: Any) -> Box | Source:
    if isinstance(given, Real):
        raise InputError("ignore takes a list of boxes, such as [(0.1, 0.2, 0.35, 0.6)]")
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1:
        return checked_box(given)
    if str(getattr(given, "dtype", "")) == "bool":
        given = given.astype("uint8") * 255
    region = parse_region(given) if isinstance(given, str) else given
    return region if isinstance(region, tuple) else source_of(region, "the mask")
