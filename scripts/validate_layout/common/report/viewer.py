"""What the `viewer` macro shows: two pictures side by side and, where they line up, one over the other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box, area, clipped
from validate_layout.common.report.album import Picture, fitted

EDGE_WIDTH = 900
# Paper, first picture only, second only, both. Blue and orange stay apart for colour-blind readers.
EDGE_COLOURS = np.array([(255, 255, 255), (0, 114, 178), (230, 120, 0), (40, 40, 40)], np.uint8)
_SAME_CORNER = 0.04


@dataclass(frozen=True)
class Mark:
    number: int
    box: Box  # in fractions of the picture that it is drawn on
    tone: str = "bad"


@dataclass(frozen=True)
class Side:
    picture: Picture
    marks: Sequence[Mark] = ()

    @property
    def boxes(self) -> list[tuple[Mark, str]]:
        return _placed(self.marks, WHOLE_PICTURE)


@dataclass(frozen=True)
class Overlay:
    after: Picture  # lined up with `view`
    edges: Picture | None = None
    view: Box = WHOLE_PICTURE  # the part of the first picture that both show
    marks: Sequence[Mark] = ()  # in fractions of the whole first picture

    @property
    def boxes(self) -> list[tuple[Mark, str]]:
        return _placed(self.marks, self.view)

    @property
    def before_style(self) -> str:
        """Crops the first picture, which spares the page a second copy of it."""
        return _style(_seen_in(WHOLE_PICTURE, self.view))


@dataclass(frozen=True)
class Viewer:
    before: Side
    after: Side
    overlay: Overlay | None = None

    @property
    def shapes(self) -> float:
        """The width of the two together, at a height of 1."""
        return round(self.before.picture.shape + self.after.picture.shape, 5)


def edge_view(first: Image.Image, second: Image.Image) -> Image.Image:
    first = fitted(first, EDGE_WIDTH)
    one, two = _edges(first), _edges(second.resize(first.size, Image.Resampling.LANCZOS, reducing_gap=2))
    slack = np.ones((5, 5), np.uint8)  # two drawings of one line rarely share their pixels
    near_one, near_two = cv2.dilate(one, slack) > 0, cv2.dilate(two, slack) > 0
    index = np.select([((one > 0) & near_two) | ((two > 0) & near_one), one > 0, two > 0], [3, 1, 2])
    view = Image.fromarray(index.astype(np.uint8))
    view.putpalette(EDGE_COLOURS.tobytes())
    return view


def _edges(image: Image.Image) -> Pixels:
    return cv2.Canny(cv2.GaussianBlur(np.asarray(image.convert("L")), (5, 5), 0), 30, 90)


def _placed(marks: Iterable[Mark], view: Box) -> list[tuple[Mark, str]]:
    """Each mark that is in view, with its CSS. Numbers that would cover one another stand in a row."""
    placed: list[tuple[Mark, str]] = []
    corners: list[tuple[float, float]] = []
    for mark in marks:
        left, top, *_ = box = clipped(_seen_in(mark.box, view))
        if area(box):
            crowd = sum(max(abs(left - x), abs(top - y)) < _SAME_CORNER for x, y in corners)
            corners.append((left, top))
            placed.append((mark, f"{_style(box)};--crowd:{crowd}"))
    return placed


def _seen_in(box: Box, view: Box) -> Box:
    left, top, right, bottom = view
    width, height = right - left, bottom - top
    return (box[0] - left) / width, (box[1] - top) / height, (box[2] - left) / width, (box[3] - top) / height


def _style(box: Box) -> str:
    left, top, right, bottom = box
    return f"left:{left:.3%};top:{top:.3%};width:{right - left:.3%};height:{bottom - top:.3%}"
