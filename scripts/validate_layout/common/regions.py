"""Where change is allowed, as users name it: a box or a mask picture."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute

Region: TypeAlias = Box | Path

_BOX_LIKE = re.compile(r"[\[(]?[-+\d\s.,;%]+[\])]?")


def parse_region(text: str, find_mask: Callable[[str], Path] = absolute) -> Region:
    if _BOX_LIKE.fullmatch(text.strip()):
        return checked_box(re.split(r"[\s,;]+", text.strip().strip("[]()").strip()))
    return find_mask(text)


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
