"""Whether a capture shows nothing. It reads every pixel: a coarse grid misses the text on a white page."""

from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import COLOUR_BITS, channel_change, off_ground, packed
from validate_layout.extras.screenshots.moves import INK

_STEP = 4  # of 255, between neighbouring pixels; a gradient and its dithering stay within it
_SMALL = 0.03  # of the frame's area
_FEW_MARKS = 24  # a spinner of twelve dots and the word "Loading..."; the barest form has more
_ONE_LINE = 0.04  # of the frame's height
_SAMPLED_ROWS = 11  # every so many
_BARS = 0.15  # of the frame's shorter side: room for a header and for a footer


@dataclass(frozen=True)
class Emptiness:
    kind: str  # "blank" or "nearly_blank"
    text: str  # follows "The capture is"
    area: int = 0  # of what it does show


@dataclass(frozen=True)
class Content:
    whole: Emptiness | None
    body: Emptiness | None  # between header and footer

    def beside(self, other: "Content") -> Emptiness | None:
        """A short page has an empty body too, so that counts only where the other side's is filled."""
        if self.whole and other.whole and self.whole.area > 2 * other.whole.area:
            return None  # a sparse page, beside one that has still less
        return self.whole or (None if other.body or other.whole else self.body)


def content_of(rgba: Pixels) -> Content:
    if packed(rgba).min() >> 24 < 255:
        rgba = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)  # colour under transparent pixels is not seen
    bar = int(_BARS * min(rgba.shape[:2]))
    if _is_plainly_filled(rgba, bar):
        return Content(None, None)
    edges = np.zeros(rgba.shape[:2], bool)
    if min(edges.shape) > 1:
        edges[1:] = channel_change(rgba[1:], rgba[:-1]) > _STEP
        edges[:, 1:] |= channel_change(rgba[:, 1:], rgba[:, :-1]) > _STEP
    elif np.ptp(packed(rgba)):
        return Content(None, None)
    if not edges.any():
        return Content(Emptiness("blank", f"blank: {_plain_colour(rgba)}"), None)
    if box := _lone_mark(rgba, edges):
        return Content(Emptiness("nearly_blank", f"nearly blank: all that it shows is {box}", box.area), None)
    edges[:bar] = edges[len(edges) - bar :] = False
    words = "nearly blank: it shows next to nothing between its top and bottom edges"
    return Content(None, Emptiness("nearly_blank", words) if _lone_mark(rgba, edges) else None)


def _is_plainly_filled(rgba: Pixels, bar: int) -> bool:
    """For most captures a few rows between the bars settle it."""
    rows = rgba[bar : len(rgba) - bar : _SAMPLED_ROWS]
    if rows.shape[1] < 2:
        return False
    box = Box.around(channel_change(rows[:, 1:], rows[:, :-1]) > _STEP)
    return box.width * (box.height - 1) * _SAMPLED_ROWS > _SMALL * packed(rgba).size


def _lone_mark(rgba: Pixels, edges: Mask) -> Box | None:
    """The box of all there is, if that is no more than a spinner or one line of text."""
    box = Box.around(edges)
    if box.area > _SMALL * edges.size:
        return None
    if box.height <= _ONE_LINE * min(edges.shape):
        return box
    ink = off_ground(rgba[box.at], rgba[max(box.y0 - 1, 0), max(box.x0 - 1, 0)]) > INK
    return box if cv2.connectedComponents(ink.view(np.uint8))[0] - 1 <= _FEW_MARKS else None


def _plain_colour(rgba: Pixels) -> str:
    if packed(rgba).max() <= COLOUR_BITS:
        return "it is fully transparent"
    if np.ptp(packed(rgba)):
        return "it shows only a smooth ground"
    colour = "#" + bytes(rgba[0, 0, :3]).hex()
    return "it is all " + {"#ffffff": "white", "#000000": "black"}.get(colour, colour)
