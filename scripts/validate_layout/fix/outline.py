"""The four straight edges of a window or a door, found from a rough box round it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

import cv2
import numpy as np
from skimage.feature import peak_local_max

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box

# Lengths are pixels at the draft's working size, and contrasts are distances in Lab.
LEAST_CONTRAST = 2.0
UNBROKEN = 0.75  # of a side
LONGEST_GAP = 22  # a sill or a skirting board breaks an edge for less, and furniture for more
RUNS_ON = 0.7  # of the stretch beyond a corner; such a line is a cornice, a curtain or a stripe
BEYOND = np.arange(14, 44)  # that stretch, which starts past the end of a sill
LEAN, SLOPE = 0.1, 0.75  # the most that perspective tilts an upright edge, and a level one
LEAST_SIDE, CORNER = 24, 8
SKIRTING = 0.1  # of a door's height
LEAST_FILL = 0.65  # of its own box; a more skewed outline has followed the slats of a blind
MOST_LINES = 9  # tried for each side

_Span = tuple[float, float]


@dataclass(frozen=True)
class _Line:
    offset: float
    slope: float
    is_border: bool = False  # of the picture, which cuts the element off


def outline(lab: Floats, box: Box, slack: float, *, on_the_floor: bool) -> Floats | None:
    """Its corners in pixels, clockwise from the top left. None unless all four sides are in plain view.

    `slack` is how far a side of the box may be off, in pixels.
    """
    height, width = lab.shape[:2]
    left, top, right, bottom = np.multiply(box, (width, height, width, height))
    if min(right - left, bottom - top) < LEAST_SIDE:
        return None
    smooth = cv2.GaussianBlur(lab, (0, 0), 0.8)
    across, down = (np.linalg.norm(np.gradient(smooth, axis=axis), axis=2) * 2 for axis in (1, 0))
    edges = {"upright": _ridges(across.T, down.T), "level": _ridges(down, across)}
    # The box is loose, and perspective cuts its corners off, so lines are first traced along its middle.
    rows, columns = _middle(top, bottom), _middle(left, right)
    choices = (
        _lines(edges["upright"], rows, left, -1, slack, LEAN, 0),
        _lines(edges["level"], columns, top, -1, slack, SLOPE, columns[0] - left),
        _lines(edges["upright"], rows, right, 1, slack, LEAN, 0),
        _lines(edges["level"], columns, bottom, 1, slack, SLOPE, columns[0] - left),
    )

    found = _best(edges, choices, on_the_floor=on_the_floor)
    if found and on_the_floor:
        # With the floor line settled, a frame need not show against the skirting board.
        found = _best(edges, (*choices[:3], [found[3]]), on_the_floor=True, unseen_foot=SKIRTING)
    if not found:
        return None
    corners = np.array(_corners(*found), np.float32)
    return corners if cv2.contourArea(corners) >= LEAST_FILL * np.ptp(corners, axis=0).prod() else None


def _best(
    edges: dict[str, Floats], choices: Sequence[list[_Line]], *, on_the_floor: bool, unseen_foot: float = 0
) -> tuple[_Line, ...] | None:
    """The largest frame that these lines close: left, top, right and bottom."""
    # A window's sill belongs to it though it breaks the upright edges. A floor's joints don't.
    gap_cost = 2 if on_the_floor and not unseen_foot else 0.5

    @cache
    def worth(side: str, line: _Line, start: int, stop: int) -> float:
        if stop - start < LEAST_SIDE:
            return -np.inf
        if line.is_border:
            return 0.9 * (stop - start)  # so that a true edge just inside it wins
        trace = partial(_along, edges["upright" if side == "upright" else "level"], line.offset, line.slope)
        shown = trace(np.arange(start, stop - (stop - start) * unseen_foot * (side == "upright"))) > 0
        longest_gap = np.diff(np.flatnonzero([True, *shown, True])).max()
        # The upper corners have neither a sill nor a skirting board to hide them.
        corners = {"upright": [shown[:CORNER]], "top": [shown[:CORNER], shown[-CORNER:]], "bottom": []}[side]
        runs_on = max(trace(start - BEYOND).mean(), trace(stop + BEYOND).mean()) > RUNS_ON
        if shown.mean() < UNBROKEN or longest_gap > LONGEST_GAP or not all(map(np.any, corners)):
            return -np.inf
        if runs_on and not (on_the_floor and side == "bottom"):
            return -np.inf
        return stop - start - gap_cost * (~shown).sum()

    def total(lines: tuple[_Line, ...]) -> float:
        left, top, right, bottom = lines
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = ((round(x), round(y)) for x, y in _corners(*lines))
        uprights = worth("upright", left, y0, y3) + worth("upright", right, y1, y2)
        return uprights + worth("top", top, x0, x1) + worth("bottom", bottom, x3, x2)

    best = max(product(*choices), key=total, default=None)
    return best if best and total(best) > 0 else None


def _corners(left: _Line, top: _Line, right: _Line, bottom: _Line) -> list[tuple[float, float]]:
    return [_meet(left, top), _meet(right, top), _meet(right, bottom), _meet(left, bottom)]


def _middle(start: float, stop: float) -> _Span:
    return start + (stop - start) / 4, stop - (stop - start) / 4


def _ridges(contrast: Floats, other_way: Floats) -> Floats:
    """1 on an edge that runs along the rows, and a little less one pixel off it."""
    contrast, window = np.ascontiguousarray(contrast), np.ones((3, 1), np.uint8)
    is_edge = (contrast >= cv2.dilate(contrast, window)) & (contrast > np.maximum(other_way, LEAST_CONTRAST))
    return np.maximum(is_edge, 0.8 * cv2.dilate(is_edge.astype(np.float32), window))


def _lines(
    edges: Floats, span: _Span, near: float, outward: int, slack: float, steepest: float, overhang: float
) -> list[_Line]:
    """The clearest lines over `span` that come near this side of the box, within `overhang` of the span."""
    start, stop = span
    reach = stop - start + 2 * overhang
    inward = np.arange(-round(slack), round(slack + steepest * reach))
    first, last = np.meshgrid(*[round(near) - outward * inward] * 2, indexing="ij")
    slopes = (last - first) / reach
    offsets = first - slopes * (start - overhang)
    is_possible = (abs(slopes) <= steepest) & (np.minimum.outer(inward, inward) <= slack)
    support = np.zeros(first.shape)
    along = np.linspace(start - overhang / 2, stop + overhang / 2, 64)
    support[is_possible] = _along(edges, offsets[is_possible, None], slopes[is_possible, None], along).mean(1)
    peaks = peak_local_max(
        support, min_distance=3, threshold_abs=0.6, exclude_border=False, num_peaks=MOST_LINES
    )
    lines = [_Line(offsets[row, column], slopes[row, column]) for row, column in peaks]
    border = -1 if outward < 0 else len(edges)
    return lines + [_Line(border, 0, is_border=True)] * bool(abs(near - border) < slack)


def _along(edges: Floats, offset: Floats | float, slope: Floats | float, columns: Floats) -> Floats:
    """The values under lines, and 0 outside the picture."""
    rows, columns = np.rint(offset + slope * columns).astype(np.int32), np.rint(columns).astype(np.int32)
    inside = (rows >= 0) & (rows < edges.shape[0]) & (columns >= 0) & (columns < edges.shape[1])
    return edges[rows.clip(0, edges.shape[0] - 1), columns.clip(0, edges.shape[1] - 1)] * inside


def _meet(upright: _Line, level: _Line) -> tuple[float, float]:
    x = (upright.offset + upright.slope * level.offset) / (1 - upright.slope * level.slope)
    return x, level.offset + level.slope * x
