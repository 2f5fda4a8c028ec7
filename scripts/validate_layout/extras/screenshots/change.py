"""How far two RGBA pictures differ at each pixel."""

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import row_spans
from validate_layout.extras.screenshots.boxes import Box

COLOUR_BITS = 0xFFFFFF  # of a packed pixel; alpha lies above them


def packed(rgba: Pixels) -> Pixels:
    """One number for each pixel."""
    return rgba.view("<u4")[..., 0]


def cut(rgba: Pixels, box: Box) -> Pixels:
    """The pixels in the box. What lies outside the picture is transparent."""
    inside = box.within(Box.frame(rgba))
    if inside == box:
        return rgba[box.at]
    part = np.zeros((box.height, box.width, 4), np.uint8)
    part[inside.moved(-box.x0, -box.y0).at] = rgba[inside.at]
    return part


def channel_change(first: Pixels, second: Pixels) -> Pixels:
    """The largest difference in any of the four channels."""
    change = np.zeros(first.shape[:2], np.uint8)
    for rows in row_spans(first):
        gaps = cv2.absdiff(first[rows], second[rows])
        if packed(gaps).max():
            red, green, blue, alpha = cv2.split(gaps)
            np.maximum(np.maximum(red, green), np.maximum(blue, alpha), out=change[rows])
    return change


def off_ground(rgba: Pixels, ground: Pixels) -> Pixels:
    """How far each pixel is from one colour."""
    return channel_change(rgba, np.tile(ground, (*rgba.shape[:2], 1)))


def alpha_change(first: Pixels, second: Pixels) -> tuple[int, bool]:
    """In how many pixels alpha differs, and whether nothing else does."""
    count, bits = 0, 0
    for rows in row_spans(first):
        flipped = packed(first[rows]) ^ packed(second[rows])
        count += int(np.count_nonzero(flipped > COLOUR_BITS))
        bits |= int(np.bitwise_or.reduce(flipped, axis=None))
    return count, count > 0 and not bits & COLOUR_BITS
