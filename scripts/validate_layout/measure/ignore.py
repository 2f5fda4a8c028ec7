"""The regions of a reference where the client asked for a change."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute
from validate_layout.run.request import Region

_MASK_SIDE = 1000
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
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{','.join(map(str, values))} is no box to ignore: give left,top,right,bottom "
        "as fractions of the reference, such as 0.1,0.2,0.35,0.6"
    )


def ignore_mask(regions: Sequence[Region]) -> Mask | None:
    """True where change is allowed, stretched over the reference."""
    if not regions:
        return None
    import numpy as np

    mask = np.zeros((_MASK_SIDE, _MASK_SIDE), bool)
    for region in regions:
        if isinstance(region, Path):
            mask |= read_mask(region)
        else:
            x0, y0, x1, y1 = (value * _MASK_SIDE for value in region)
            mask[int(y0) : math.ceil(y1), int(x0) : math.ceil(x1)] = True
    return mask


def read_mask(path: Path) -> Mask:
    import cv2

    from validate_layout.common.pictures import read_stored

    rgba = cv2.resize(read_stored(path), (_MASK_SIDE, _MASK_SIDE), interpolation=cv2.INTER_NEAREST)
    white = (cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY) > 127) & (rgba[..., 3] > 127)
    if not white.any():
        raise InputError.about(path, "this mask has no white; paint white where change is allowed")
    if white.all():
        raise InputError.about(path, "this mask is all white, which leaves nothing to judge")
    return white
