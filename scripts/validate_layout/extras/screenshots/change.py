"""How far two RGBA pictures differ at each pixel."""

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import row_spans

COLOUR_BITS = 0xFFFFFF  # of a packed pixel; alpha lies above them


def packed(rgba: Pixels) -> Pixels:
    """One number for each pixel."""
    return rgba.view("<u4")[..., 0]


def channel_change(first: Pixels, second: Pixels) -> Pixels:
    """The largest difference in any of the four channels."""
    change = np.zeros(first.shape[:2], np.uint8)
    for rows in row_spans(first):
        gaps = cv2.absdiff(first[rows], second[rows])
        if packed(gaps).max():
            red, green, blue, alpha = cv2.split(gaps)
            np.maximum(np.maximum(red, green), np.maximum(blue, alpha), out=change[rows])
    return change


def alpha_change(first: Pixels, second: Pixels) -> tuple[int, bool]:
    """In how many pixels alpha differs, and whether nothing else does."""
    count, bits = 0, 0
    for rows in row_spans(first):
        flipped = packed(first[rows]) ^ packed(second[rows])
        count += int(np.count_nonzero(flipped > COLOUR_BITS))
        bits |= int(np.bitwise_or.reduce(flipped, axis=None))
    return count, count > 0 and not bits & COLOUR_BITS
