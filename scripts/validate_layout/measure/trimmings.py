"""What a program has put round or on a picture: a border, bars, toolbars, a label, a hole."""

from collections.abc import Iterator, Sequence
from functools import reduce

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.common.boxes import Box, clipped, shared_area, union
from validate_layout.measure.field import grown
from validate_layout.model.region import Region

# Grey levels. Paint under real light varies by more than this along a wall; a drawn fill does not.
ONE_COLOUR = 3
WIDEST_MARGIN = 0.37  # of the picture: an upright phone picture on a wide screen leaves 0.34 a side
THINNEST_MARGIN = 3  # pixels
# Shares of the height: a label lies in the first from the top or the bottom, and begins in the second.
LABEL_BAND, LABEL_INSET = 0.22, 0.11
LEAST_INK = 50  # grey levels between a letter and its ground
LINE_HEIGHTS, WORD_SPACES = (7, 60), (27, 11)  # pixels; the spaces are those of large type and of small
LEAST_SOLID = 0.15  # of a photo is left round its holes
HOLE_CELLS = 50  # along each side, so that a round hole is a few boxes


def find_content(picture: Pixels) -> Box:
    height, width = picture.shape[:2]
    left, top, right, bottom = 0, 0, width, height
    for _ in range(2):  # a side panel hides where the top bar ends until it is cut off itself
        before = left, top, right, bottom
        rows = picture[:, left : right : 1 + width // 160]
        top, bottom = max(top, _margin(rows)), min(bottom, height - _margin(rows[::-1]))
        columns = picture[top : bottom : 1 + height // 160].swapaxes(0, 1)
        left, right = max(left, _margin(columns)), min(right, width - _margin(columns[::-1]))
        if (left, top, right, bottom) == before:
            break
    return left / width, top / height, right / width, bottom / height


def _margin(rows: Pixels) -> int:
    """How many of the first rows are drawn fill, with or without buttons, that ends in one straight cut."""
    rows = rows[: int(WIDEST_MARGIN * len(rows)) + 3]
    if len(rows) < 2 * THINNEST_MARGIN or _filled(rows[1:2])[1].mean() < 0.5:
        return 0
    colours, fill = _filled(rows)
    share = fill.mean(axis=1)
    so_far = share.cumsum() / np.arange(1, len(rows) + 1)
    # Three rows on, since resizing and compression blur the cut.
    cut = (_apart(rows[3:], colours[:-3]) > 2 * ONE_COLOUR).mean(axis=1)
    near_fill = (_apart(rows, colours) <= 3 * ONE_COLOUR).mean(axis=1)
    ends = np.flatnonzero((near_fill[:-3] > 0.95) & (share[:-3] > 0.7) & (so_far[:-3] > 0.7) & (cut > 0.7))
    return int(ends[-1]) + 3 if ends.size and ends[-1] >= THINNEST_MARGIN - 1 else 0


def _filled(rows: Pixels) -> tuple[Pixels, Mask]:
    """Each row's usual colour, and where the row has it."""
    colours = np.median(rows[:, ::4], axis=1, keepdims=True).astype(np.uint8)
    return colours, _apart(rows, colours) <= ONE_COLOUR


def _apart(rows: Pixels, colours: Pixels) -> Pixels:
    difference = cv2.absdiff(np.ascontiguousarray(rows), colours.repeat(rows.shape[1], axis=1))
    return cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY)


def find_labels(picture: Pixels) -> tuple[Box, ...]:
    """Level lines of lettering near the top or the bottom, each with the plate that it stands on."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    height, width = grey.shape
    band = max(1, int(LABEL_BAND * height))
    labels: list[Box] = []
    for first in (0, height - band):
        part = grey[first : first + band]
        for how in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
            ink = cv2.morphologyEx(part, how, np.ones((13, 13), np.uint8))
            for words in _lettering(part, ink):
                if min(first + words[1], height - first - words[3]) > LABEL_INSET * height:
                    continue  # a shelf of books, or a poster
                plate = _plate(part, ink, words) + [0, first, 0, first]
                box = clipped(tuple(plate / [width, height, width, height]))
                joined = [other for other in labels if shared_area(box, other)]
                labels = [*(other for other in labels if other not in joined), reduce(union, joined, box)]
    return tuple(labels)


def _lettering(grey: Pixels, ink: Pixels) -> Iterator[Floats]:
    """Boxes, in pixels, of lines of text: thin strokes that run together into a level bar."""
    strokes = (ink > LEAST_INK).view(np.uint8)
    for space in WORD_SPACES:
        bars = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((1, space), np.uint8))
        for contour in cv2.findContours(bars, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, wide, high = cv2.boundingRect(contour)
            if LINE_HEIGHTS[0] <= high <= LINE_HEIGHTS[1] and wide > 2.2 * high:
                box = np.array([left, top, left + wide, top + high])
                if bars[top : top + high, left : left + wide].mean() > 0.4 and _is_text(grey, ink, box):
                    yield box


def _is_text(grey: Pixels, ink: Pixels, box: Floats) -> bool:
    """Letters have strokes both ways, as bars and slats have not, and a clear ground, as leaves have not."""
    left, top, right, bottom = box.tolist()
    words = ink[top:bottom, left:right]
    if bottom + 3 > len(grey) or top < 3:
        return False  # it runs on out of the band
    strength = float(np.percentile(words, 95))
    strokes = words > strength / 2
    across, down = (np.diff(strokes, axis=axis).sum(axis=axis) for axis in (1, 0))
    high, wide = strokes.shape
    rim = np.concatenate([grey[top - 3 : top - 1, left:right], grey[bottom + 1 : bottom + 3, left:right]])
    return bool(
        strength > 1.3 * LEAST_INK
        and np.median(across) >= max(8, 1.5 * wide / high)
        and (down >= 3).mean() > 0.15
        and np.percentile(cv2.absdiff(rim[:, 4:], rim[:, :-4]), 90) < 0.12 * strength
    )


def _plate(grey: Pixels, ink: Pixels, words: Floats) -> Floats:
    """The patch of one colour round the words, or a margin of a letter's height where they stand on none."""
    left, top, right, bottom = words.tolist()
    high = bottom - top
    ground = np.median(grey[top:bottom, left:right][ink[top:bottom, left:right] < LEAST_INK / 2])
    same = (abs(grey - np.float32(ground)) <= 2 * ONE_COLOUR).view(np.uint8)
    same[max(top - 3, 0) : bottom + 3, max(left - 3, 0) : right + 3] = 1
    x, y, wide, tall = cv2.floodFill(same, None, (left, top), 2)[3]
    padded = words + high * np.array([-1, -0.8, 1, 0.8])
    if tall > 5 * high or wide > 3 * (right - left):
        return padded
    return np.r_[np.minimum(padded[:2], [x - 2, y - 2]), np.maximum(padded[2:], [x + wide + 2, y + tall + 2])]


def find_holes(clear: Mask) -> tuple[Box, ...]:
    """What a mask editor has cut out. The clear ground of a line drawing is no hole, but its paper."""
    if grown(~clear, -2).mean() < LEAST_SOLID:
        return ()
    cells = cv2.resize(grown(clear, -1).astype(np.float32), (HOLE_CELLS,) * 2, interpolation=cv2.INTER_AREA)
    return Region.of_mask(cells > 0).boxes


def label_mask(labels: Sequence[Box], size: tuple[int, int]) -> Pixels:
    mask = np.zeros(size[::-1], np.uint8)
    for box in labels:
        left, top, right, bottom = np.rint(np.multiply(box, size * 2)).astype(int)
        mask[top:bottom, left:right] = 255
    return mask


def painted_out(picture: Pixels, labels: Sequence[Box]) -> Pixels:
    """So that a white plate is neither a line to align by nor the brightest thing in the room."""
    if not labels:
        return picture
    return cv2.inpaint(
        picture, label_mask(labels, (picture.shape[1], picture.shape[0])), 2, cv2.INPAINT_TELEA
    )
