"""Finds the one picture in a screenshot of an app or a web page."""

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.measure.field import cut_out, grown
from validate_layout.measure.trimmings import ONE_COLOUR

PAGE_ROW = 0.8  # of a row of the page is of one colour
MOST_PAGE_COLOURS = 6
LETTERING = 5  # pixels: half of the widest stroke
SIZES = 0.08, 0.6  # of the file. A larger picture has only a border
LONGEST = 2.5  # its longer side over its shorter
THUMBNAIL = 1 / 3  # of the picture's area. A larger neighbour makes the file a collage


def picture_on_page(shown: Pixels) -> Box:
    """The whole file, unless it is a flat page with one upright, many-coloured rectangle on it."""
    is_page = _page(shown)
    if is_page is None:
        return WHOLE_PICTURE
    solid = grown(grown(~is_page, -LETTERING), LETTERING)
    parts = cv2.connectedComponentsWithStats(solid.view(np.uint8))[2][1:]
    if not len(parts):
        return WHOLE_PICTURE
    *others, (left, top, wide, high, filled) = parts[np.argsort(parts[:, cv2.CC_STAT_AREA])].tolist()
    height, width = solid.shape
    box = left / width, top / height, (left + wide) / width, (top + high) / height
    grey = cv2.cvtColor(cut_out(shown, box), cv2.COLOR_RGB2GRAY)
    is_picture = (
        SIZES[0] < wide * high / solid.size < SIZES[1]
        and max(wide, high) < LONGEST * min(wide, high)
        and filled > 0.7 * wide * high
        and all(other[-1] < THUMBNAIL * filled for other in others)
        and np.bincount(grey.ravel()).max() < 0.5 * grey.size
        and _has_straight_sides(solid[top : top + high, left : left + wide])
    )
    return box if is_picture else WHOLE_PICTURE


def _page(shown: Pixels) -> Mask | None:
    """Where the file has a colour that fills whole rows of it."""
    rows = shown[::4, ::8].astype(np.int16)
    colours = np.median(rows, axis=1).astype(np.int16)
    is_filled = (abs(rows - colours[:, None]).max(axis=2) <= 1).mean(axis=1) > PAGE_ROW
    if is_filled.mean() < 0.05:
        return None
    distinct, counts = np.unique(colours[is_filled], axis=0, return_counts=True)
    commonest = distinct[np.argsort(-counts)[:MOST_PAGE_COLOURS]].astype(float)
    return np.any([cv2.inRange(shown, one - ONE_COLOUR, one + ONE_COLOUR) for one in commonest], axis=0)


def _has_straight_sides(part: Mask) -> bool:
    """A white ceiling may melt into a white page, so three sides are enough."""
    return sum(side.mean() > 0.7 for side in (part[2], part[-3], part[:, 2], part[:, -3])) >= 3
