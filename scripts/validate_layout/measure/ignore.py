"""The regions of a reference where the client asked for a change, as one mask."""

import math
from collections.abc import Sequence
from pathlib import Path

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.sources import Source, source_of

_MASK_SIDE = 1000
_MOST = 0.5


def ignore_mask(regions: Sequence[Box | Path | Source]) -> Mask | None:
    """True where change is allowed, stretched over the reference."""
    if not regions:
        return None
    import numpy as np

    mask = np.zeros((_MASK_SIDE, _MASK_SIDE), bool)
    for region in regions:
        if isinstance(region, Path | Source):
            mask |= read_mask(region)
        else:
            x0, y0, x1, y1 = (value * _MASK_SIDE for value in region)
            mask[int(y0) : math.ceil(y1), int(x0) : math.ceil(x1)] = True
    return mask


def mask_warnings(regions: Sequence[Box | Path | Source]) -> list[str]:
    """A mask that frees most of the picture is more often inverted than meant."""
    masks = [source_of(region, "the mask") for region in regions if isinstance(region, Path | Source)]
    return [
        f"{mask.name}: this mask frees {share:.0%} of the picture, which is then not judged; "
        "invert it if it marks what must be kept"
        for mask in masks
        if (share := read_mask(mask).mean()) > _MOST
    ]


def read_mask(source: Source | Path) -> Mask:
    """True where the mask is white or, in OpenAI's convention, transparent."""
    import cv2

    from validate_layout.common.pictures import read_stored

    source = source_of(source, "the mask")
    rgba = cv2.resize(read_stored(source), (_MASK_SIDE, _MASK_SIDE), interpolation=cv2.INTER_NEAREST)
    grey, clear = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY), rgba[..., 3] <= 127
    free = (grey > 127) & ~clear
    if clear.any() and not _is_painted_white(grey[~clear], float(clear.mean())):
        free = clear
    if not free.any():
        raise InputError.about(source.name, "this mask has no white; paint white where change is allowed")
    if free.all():
        look = "transparent" if clear.all() else "white"
        raise InputError.about(source.name, f"this mask is all {look}, which leaves nothing to judge")
    return free


def _is_painted_white(opaque: Mask, clear_share: float) -> bool:
    """Whether a partly transparent mask marks the change by white, and not by a hole.

    White paint on a clear layer and a white sheet with a hole are the same kind of file. Only size
    tells them apart: what may change is the smaller part.
    """
    if not opaque.size:
        return False
    white, black = (opaque > 223).mean(), (opaque < 32).mean()
    is_black_and_white = white + black > 0.9 and min(white, black) > 0.001
    return bool(is_black_and_white or (clear_share >= _MOST and (opaque > 127).any()))
