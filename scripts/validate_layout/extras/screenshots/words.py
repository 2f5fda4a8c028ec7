"""Cuts a block of lettering into words, and tells whether two words look alike. Nothing is read."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import off_ground
from validate_layout.extras.screenshots.moves import INK, LONG, TALLEST_LETTER, WORD_SPACE

# In letter heights:
_LEADING = 1.8  # the gap between double-spaced lines
_REACHES = (8, 40)  # how far above and below a change its paragraph is sought: most end within the first
# In line heights:
_LEAST_SPACE = 0.24  # between words
_WIDE_SPACE = 0.56  # wider gaps, as in justified text, say no more about where words part

_FRINGE = 2  # pixels of anti-aliasing beside the ink
# A browser draws each letter afresh at its fraction of a pixel, so pushed words are never exact copies.
_SLIPS = (0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1, -1)  # pixels, of a letter within its word
_BLUR, _USUAL_LINE = 0.9, 18  # pixels; taller lines are blurred more
_SHAPE_SLACK = 0.2  # of the word's contrast
_INK_SLACK = 0.08  # of the word's whole ink, in each channel


@dataclass(frozen=True)
class Word:
    box: Box
    line: Box
    picture: Pixels
    ground: Pixels

    @property
    def starts_line(self) -> bool:
        return self.box.x0 == self.line.x0

    @property
    def ends_line(self) -> bool:
        return self.box.x1 == self.line.x1

    @property
    def extent(self) -> Box:
        x0, y0, x1, y1 = self.box
        return Box(x0 - _FRINGE, y0 - 1, x1 + _FRINGE, y1 + 1).within(Box.frame(self.picture))

    @cached_property
    def ink(self) -> Floats:
        """How far each pixel is from the ground. The margin stays narrower than a space."""
        area = self.box.grown(1).within(Box.frame(self.picture))
        return self.picture[area.at].astype(np.float32) - self.ground

    @cached_property
    def amount(self) -> Floats:
        return self.ink.sum(axis=(0, 1))

    @cached_property
    def centre(self) -> tuple[float, float]:
        moments = cv2.moments(np.abs(self.ink).sum(axis=2))
        return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


@dataclass(frozen=True)
class Block:
    """Lines that stand close enough to be a paragraph."""

    box: Box
    letters: Mask  # within the box
    height: int  # of a tall letter
    picture: Pixels
    ground: Pixels

    @cached_property
    def lines(self) -> list[Box]:
        rows: list[list[int]] = []
        for top, bottom in _runs(self.letters.T, 1):
            # Dots, accents and underlines belong to the line that they nearly touch.
            thin = rows and min(bottom - top, rows[-1][1] - rows[-1][0]) <= self.height / 3
            if thin and top - rows[-1][1] <= self.height / 4:
                rows[-1][1] = bottom
            else:
                rows.append([top, bottom])
        lines = [Box.around(self.letters[y0:y1]).moved(self.box.x0, self.box.y0 + y0) for y0, y1 in rows]
        return [line for line in lines if line.y0 > 0 and line.y1 < len(self.picture)]  # others are cut off

    def line_bytes(self) -> list[bytes]:
        return [self.picture[line.at].tobytes() for line in self.lines]

    def gaps(self, lines: list[Box]) -> list[int]:
        pairs = (pair for line in lines for pair in pairwise(_runs(self._within(line), 1)))
        return [second[0] - first[1] for first, second in pairs]

    def words(self, lines: list[Box], space: int) -> list[Word]:
        """In reading order. A gap of `space` pixels parts two words."""
        words = []
        for line in lines:
            for x0, x1 in _runs(self._within(line), space):
                box = Box.around(self._within(line)[:, x0:x1]).moved(line.x0 + x0, line.y0)
                words.append(Word(box, line, self.picture, self.ground))
        return words

    def _within(self, line: Box) -> Mask:
        return self.letters[line.moved(-self.box.x0, -self.box.y0).at]


def letter_height(picture: Pixels, ground: Pixels, place: Box) -> int:
    """Of the taller letters at and beside a place, or 0 if there are none."""
    window = place.grown(TALLEST_LETTER).within(Box.frame(picture))
    if window.empty:
        return 0
    stats = _shapes(picture[window.at], ground)[1][1:]
    tops, heights = stats[:, cv2.CC_STAT_TOP] + window.y0, stats[:, cv2.CC_STAT_HEIGHT]
    heights = heights[(tops < place.y1) & (tops + heights > place.y0) & (heights <= TALLEST_LETTER)]
    return int(np.percentile(heights, 85)) if heights.size else 0


def block_at(picture: Pixels, ground: Pixels, place: Box, height: int) -> Block | None:
    frame, block = Box.frame(picture), None
    for reach in _REACHES:
        window = Box(0, place.y0 - reach * height, frame.x1, place.y1 + reach * height)
        block = _block_within(window.within(frame), picture, ground, place, height)
        if not block or min(block.box.y0 - window.y0, window.y1 - block.box.y1) > _LEADING * height:
            break
    return block


def _block_within(window: Box, picture: Pixels, ground: Pixels, place: Box, height: int) -> Block | None:
    place = place.grown(height // 2).within(window).moved(0, -window.y0)
    if place.empty:
        return None
    shapes, stats = _shapes(picture[window.at], ground)
    widths, heights = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
    is_letter = (heights <= 2 * height) & ((widths <= LONG * height) | (heights > height / 3))  # no rules
    is_letter[0] = False
    letters = is_letter[shapes]
    reach = np.ones((int(_LEADING * height) + 1, int(WORD_SPACE * height) + 1), np.uint8)
    blocks = cv2.connectedComponents(cv2.dilate(letters.view(np.uint8), reach))[1]
    touched = blocks[place.at][blocks[place.at] > 0]
    if not touched.size:
        return None
    letters &= blocks == np.bincount(touched).argmax()
    box = Box.around(letters)
    return Block(box.moved(0, window.y0), letters[box.at], height, picture, ground)


def word_space(gaps: list[int], lines: list[Box]) -> int:
    """The least gap between words: gaps fall into two groups, within words and between them."""
    height = np.median([line.height for line in lines])
    clipped = np.array([1, *gaps]).clip(max=_WIDE_SPACE * height).astype(np.uint8)
    within = cv2.threshold(clipped, 0, 1, cv2.THRESH_OTSU)[0]
    return max(int(within) + 1, round(_LEAST_SPACE * height))


def look_alike(first: Word, second: Word) -> bool:
    if abs(first.box.width - second.box.width) > 2 or abs(first.box.height - second.box.height) > 1:
        return False
    if np.abs(first.amount - second.amount).max() > _INK_SLACK * np.abs(first.amount).max():
        return False
    if np.array_equal(first.ink, second.ink):
        return True
    dx, dy = np.subtract(first.centre, second.centre)
    size = (first.ink.shape[1] + 4, first.ink.shape[0] + 2)

    blur = _BLUR * max(1, first.line.height / _USUAL_LINE)

    def drawn(word: Word, x: float, y: int) -> Floats:
        shifted = cv2.warpAffine(word.ink, np.array([[1, 0, x + 2], [0, 1, y + 1]], float), size)
        return cv2.GaussianBlur(shifted, (0, 1), blur)

    # Each column of either word must be found in the other, about a pixel away at most.
    slack = _SHAPE_SLACK * np.abs(first.ink).max()
    for fixed, moving in (
        (drawn(first, 0, 0), (drawn(second, dx + slip, round(dy)) for slip in _SLIPS)),
        (drawn(second, dx, round(dy)), (drawn(first, slip, 0) for slip in _SLIPS)),
    ):
        lost = np.ones(size[0], bool)
        for each in moving:
            lost &= cv2.absdiff(fixed, each).max(axis=0).max(axis=1) > slack
            if not lost.any():
                break
        else:
            return False
    return True


def _shapes(pixels: Pixels, ground: Pixels) -> tuple[Pixels, Pixels]:
    ink = off_ground(pixels, ground) > INK
    return cv2.connectedComponentsWithStats(ink.view(np.uint8))[1:3]


def _runs(ink: Mask, gap: int) -> list[tuple[int, int]]:
    """The stretches of columns with ink, parted by at least `gap` empty ones."""
    places = np.flatnonzero(ink.any(axis=0))
    parts = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts]
