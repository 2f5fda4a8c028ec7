"""Openings that one depth map has where the other has a flush wall."""

from collections.abc import Iterator

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask
from validate_layout.measure.depth.appearance import (
    CURTAIN,
    brightness,
    folds,
    grown,
    outline_lost,
    same_edges,
    standing_out,
    wall_coloured,
)
from validate_layout.measure.depth.comparison import (
    CERTAIN,
    DepthComparison,
    DepthSide,
    regions,
)
from validate_layout.measure.depth.registration import SIZE, slopes
from validate_layout.measure.depth.walls import UPRIGHT
from validate_layout.model.finding import LIKELY, Finding

SMALLEST = 0.004  # of the picture
SHORTEST = 0.08  # of its height; lower gaps are those between furniture
_BLUR = 3  # pixels from an edge in depth to the surface on either side of it
_DAYLIGHT, _NIGHT = 0.85, 0.45  # brightness, where 1 is the picture's brightest
_WALL_COLOUR = 0.06  # colours this close are one paint


def openings_in_depth(maps: DepthComparison) -> Iterator[Finding]:
    for open_side, shut_side in maps.both_ways():
        closed = maps.nearer(shut_side, open_side) & (shut_side.walls.relief < maps.step)
        for region in regions(closed, SMALLEST, bridge=5):
            box = maps.pair.box(region)
            if box[3] - box[1] < SHORTEST or box[1] > 0.6:
                continue
            if not (severity := _severity(maps, open_side, shut_side, region)):
                continue
            if open_side is maps.reference:
                yield Finding("opening_closed", box, severity, change="removed", shape="opening")
            else:
                yield Finding("opening_appeared", box, severity, change="added", shape="opening")


def _severity(maps: DepthComparison, open_side: DepthSide, shut_side: DepthSide, region: Mask) -> float:
    left, right, top = (
        _flush_edge(maps, open_side, shut_side, region, way) for way in ((0, -1), (0, 1), (-1, 0))
    )
    _, y, width, height = cv2.boundingRect(region.view(np.uint8))
    flush = (left.sum() + right.sum() + top.sum()) / (2 * height + width)
    has_lintel = top.sum() > 0.3 * width or y == 0
    if flush < 0.3 or not has_lintel:
        return 0.0
    # A doorway has no glass to misread, so depth alone may doubt it.
    doorway = height > 0.25 * SIZE[1] and _meets_the_floor(maps, open_side, region)
    own, other = open_side.appearance, shut_side.appearance
    wall = grown(region, 7) & ~grown(region, 4) & (abs(shut_side.walls.relief) < maps.step)
    if own is None or other is None or wall.sum() < 20:
        return LIKELY if doorway else 0.0
    lost = outline_lost(own, other, left | right, top)
    contrast, contrast_there = (standing_out(appearance, region, wall) for appearance in (own, other))
    lit, lit_there = (brightness(appearance, region) for appearance in (own, other))
    painted_over = contrast_there < min(_WALL_COLOUR, contrast / 2)
    if (painted_over and lost > 0.15) or (lost > 0.5 and contrast_there < 3 * _WALL_COLOUR):
        return CERTAIN
    # A window that shrank or shifted, its glass read as far in one map only, is walled up in part.
    walled = region & wall_coloured(other, wall, _WALL_COLOUR) & ~wall_coloured(own, wall, _WALL_COLOUR)
    for part in regions(walled, max(SMALLEST, 0.15 * region.sum() / (SIZE[0] * SIZE[1])), narrowest=5):
        rim = grown(part, _BLUR)
        if outline_lost(own, other, (left | right) & rim, top & rim) > 0.5:
            return CERTAIN
    if lit_there > _DAYLIGHT or (same_edges(own, other, region) and not doorway):
        return 0.0  # glass, read as wall
    daylight_gone = lit > _DAYLIGHT and _NIGHT < lit_there < 0.8 * lit and folds(other, region) < CURTAIN
    return LIKELY if doorway or daylight_gone else 0.0


def _meets_the_floor(maps: DepthComparison, open_side: DepthSide, region: Mask) -> bool:
    """A floor runs on through a doorway at one slope, where a window ends in a step up to its sill."""
    columns = np.flatnonzero(region.any(axis=0))
    bottom = len(region) - 1 - region[::-1, columns].argmax(axis=0)
    down = slopes(open_side.disparity)[1]
    inside, outside = (down[np.clip(bottom + rows, 0, len(region) - 1), columns] for rows in (-2, _BLUR))
    runs_on = (outside > UPRIGHT) & (inside > outside / 2) & (inside < outside * 1.6)
    return bool(runs_on.mean() > 0.4 and -np.median(open_side.walls.relief[region]) > 2 * maps.step)


def _flush_edge(
    maps: DepthComparison, open_side: DepthSide, shut_side: DepthSide, region: Mask, way: tuple[int, int]
) -> Mask:
    """The region's edge on one side, where the open map steps back there and both agree just outside.

    The edge of a new wardrobe fails this, since there the step is the other map's.
    """
    edge = region & ~_shifted(region, way, 1)
    gap = shut_side.disparity - open_side.disparity
    inside = _shifted(gap, way, -_BLUR)
    recess = _shifted(open_side.disparity, way, _BLUR) - _shifted(open_side.disparity, way, -_BLUR)
    rise = _shifted(shut_side.disparity, way, _BLUR) - _shifted(shut_side.disparity, way, -_BLUR)
    agreed = abs(_shifted(gap, way, _BLUR)) < np.maximum(0.3 * inside, maps.step / 2)
    return edge & agreed & (abs(recess) > 1.5 * abs(rise)) & (recess > 0.5 * inside) & (inside > maps.step)


def _shifted(values: Floats, way: tuple[int, int], pixels: int) -> Floats:
    """At each pixel, the value that many pixels along `way` (rows, columns)."""
    axis = 0 if way[0] else 1
    return values.take(np.arange(values.shape[axis]) + way[axis] * pixels, axis=axis, mode="clip")
