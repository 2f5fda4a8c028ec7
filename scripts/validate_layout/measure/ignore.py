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
_NEARLY_ALL = 0.9  # soft edges make up the rest
_SPECKS = 0.001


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
    """One for each mask that may have been meant the other way round."""
    warnings = []
    for mask in (source_of(region, "the mask") for region in regions if isinstance(region, Path | Source)):
        free, is_guess = _read(mask)
        if (share := free.mean()) > _MOST:
            warnings.append(
                f"{mask.name}: this mask frees {share:.0%} of the picture, which is then not judged; "
                "invert it if it marks what must be kept"
            )
        elif is_guess and share > _MOST / 2:
            warnings.append(
                f"{mask.name}: this mask is part white and part transparent, and the smaller part "
                f"({share:.0%}) was freed; to be sure, paint white on black where change is allowed"
            )
    return warnings


def read_mask(source: Source | Path) -> Mask:
    """True where the mask is white or, in OpenAI's convention, transparent."""
    return _read(source_of(source, "the mask"))[0]


def _read(mask: Source) -> tuple[Mask, bool]:
    """What the mask frees, and whether its convention was a guess."""
    import cv2

    from validate_layout.common.pictures import read_stored

    rgba = cv2.resize(read_stored(mask), (_MASK_SIDE, _MASK_SIDE), interpolation=cv2.INTER_NEAREST)
    grey, clear = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY), rgba[..., 3] <= 127
    if clear.all():
        raise InputError.about(mask.name, "this mask is all transparent, which leaves nothing to judge")
    white = (grey > 127) & ~clear
    paint = grey[~clear]
    pure_white, pure_black = (paint > 223).mean(), (paint < 32).mean()
    is_white_on_black = pure_white + pure_black > _NEARLY_ALL and min(pure_white, pure_black) > _SPECKS
    if not clear.any() or is_white_on_black:
        if not white.any():
            raise InputError.about(mask.name, "this mask has no white; paint white where change is allowed")
        if white.all():
            raise InputError.about(mask.name, "this mask is all white, which leaves nothing to judge")
        return white, False
    if (paint > 127).mean() > _NEARLY_ALL:
        # White paint on a clear layer and a white sheet with a hole are the same kind of file.
        # Only size tells them apart: what may change is the smaller part.
        return (white if clear.mean() >= _MOST else clear), True
    return clear, False
