"""Reads a mask: a picture that says where change is allowed."""

from pathlib import Path

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_stored
from validate_layout.common.sources import Source, source_of
from validate_layout.model.region import Region

_MASK_SIDE = 1000
_MOST = 0.5
_NEARLY_ALL = 0.9  # soft edges make up the rest
_SPECKS = 0.001
_MOSTLY_SHADED = 0.6
_ONE_PAINT, _TINTED, _TEXTURED = 8, 12, 1.0  # grey levels


def read_mask(source: Source | Path) -> tuple[Region, list[str]]:
    """What is white or, in OpenAI's convention, transparent. Warns if it may be meant the other way round."""
    mask = source_of(source, "the mask")
    free, is_guess = _read(mask)
    warnings = []
    if (share := free.mean()) > _MOST:
        warnings.append(
            f"this mask frees {share:.0%} of the picture, which is then not judged; "
            "invert it if it marks what must be kept"
        )
    elif is_guess and share > _MOST / 2:
        warnings.append(
            "this mask is part white and part transparent, and the smaller part "
            f"({share:.0%}) was freed; to be sure, paint white on black where change is allowed"
        )
    return Region.of_mask(free), warnings


def _read(mask: Source) -> tuple[Mask, bool]:
    """What the mask frees, and whether its convention was a guess."""
    rgba = cv2.resize(read_stored(mask), (_MASK_SIDE, _MASK_SIDE), interpolation=cv2.INTER_NEAREST)
    grey, clear = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY), rgba[..., 3] <= 127
    if clear.all():
        raise InputError.about(mask.name, "this mask is all transparent, which leaves nothing to judge")
    white = (grey > 127) & ~clear
    paint = grey[~clear]
    pure_white, pure_black = (paint > 223).mean(), (paint < 32).mean()
    is_white_on_black = pure_white + pure_black > _NEARLY_ALL and min(pure_white, pure_black) > _SPECKS
    if not clear.any() and _is_a_picture(rgba[..., :3], grey):
        cause = "this is a photo and no mask; paint white on black where change is allowed"
        raise InputError.about(mask.name, cause)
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


def _is_a_picture(colours: Pixels, grey: Pixels) -> bool:
    """A mask is two paints. What lies between them is a soft edge, which has no colour and no texture."""
    counts = np.bincount(grey.ravel(), minlength=256)
    dark, light = int(counts[:128].argmax()), 128 + int(counts[128:].argmax())
    between = (cv2.absdiff(grey, dark) > _ONE_PAINT) & (cv2.absdiff(grey, light) > _ONE_PAINT)
    if between.mean() < 1 - _NEARLY_ALL:
        return False
    tint, texture = np.ptp(colours[between], axis=1), cv2.absdiff(grey, cv2.medianBlur(grey, 15))[between]
    return bool(between.mean() > _MOSTLY_SHADED or tint.mean() > _TINTED or texture.mean() > _TEXTURED)
