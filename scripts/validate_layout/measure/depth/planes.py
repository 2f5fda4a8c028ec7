"""Walls and ceilings that moved.

A distance can't be compared between two estimates, but the way a surface faces can. Where a wall or the
ceiling has moved, there is a band that is ceiling in one map and wall in the other.
"""

from collections.abc import Iterator

import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.measure.depth.comparison import (
    CERTAIN,
    DepthComparison,
    DepthSide,
    regions,
)
from validate_layout.measure.depth.registration import SIZE, slopes
from validate_layout.measure.depth.walls import UPRIGHT
from validate_layout.model.finding import LIKELY, DepthSign, Finding

# Of the picture's height. Blur and a cornice move the line by up to 0.03; half a metre moves it by 0.05.
CEILING_SHIFT, PLAIN_CEILING_SHIFT = 0.035, 0.05
DISPLACED = 0.08  # of the room's depth
LEAST_CORRELATION = 0.4  # two estimators on one photo reach 0.8, and new furniture leaves 0.7


def moved_planes(maps: DepthComparison) -> list[Finding]:
    found = [finding for low, high in maps.both_ways() for finding in _ceiling_line(maps, low, high)]
    found = found or list(_displaced(maps))
    if not found and maps.pair.correlation < LEAST_CORRELATION:
        return [Finding("depth_disagrees", severity=LIKELY)]
    return found


def shell_agrees(maps: DepthComparison) -> bool:
    """Whether the maps positively show the same walls, which is more than showing no change."""
    wall = _bare_wall(maps)
    same = wall & (abs(maps.reference.disparity - maps.render.disparity) < 2 * maps.step)
    return bool(maps.step < 0.15 and same.mean() > 0.08 and same.sum() > 0.8 * wall.sum())


def _ceiling_line(maps: DepthComparison, low: DepthSide, high: DepthSide) -> Iterator[Finding]:
    rows = np.arange(len(low.disparity))[:, None]
    band = (rows < low.walls.ceiling_rows) & (rows >= high.walls.ceiling_rows) & maps.pair.known
    receding, there = slopes(low.disparity)[1], slopes(high.disparity)[1]
    band &= low.walls.plain & high.walls.plain & (receding < -UPRIGHT) & (there > 0.4 * receding)
    parts = list(regions(band, 0.003, bridge=5))
    if not parts:
        return
    region = np.logical_or.reduce(parts)
    shifts = region.sum(axis=0) / SIZE[1]
    if (shifts > CEILING_SHIFT).sum() < 0.12 * SIZE[0]:
        return
    region &= shifts > CEILING_SHIFT
    plain = (shifts >= PLAIN_CEILING_SHIFT).sum() > 0.18 * SIZE[0]
    plain = plain and not maps.pictures_agree(region)  # else the pictures and the maps contradict each other
    x0, _, x1, y1 = maps.pair.box(region)
    box, shift = (x0, 0.0, x1, y1), np.median(shifts[shifts > CEILING_SHIFT])
    down = float(-shift if high is maps.render else shift)
    yield Finding(
        "plane_moved",
        box,
        CERTAIN if plain else LIKELY,
        change="moved",
        shape="high_line",
        shift=(0.0, down),
    )


def _displaced(maps: DepthComparison) -> Iterator[Finding]:
    """A wall that one map puts elsewhere, where the pictures are alike and so rule out furniture."""
    gap = maps.reference.disparity - maps.render.disparity
    tops = [side.walls.ceiling_rows for side in (maps.reference, maps.render)]
    rows = np.arange(len(gap))[:, None]
    under_the_ceiling = abs(rows - np.minimum(*tops) - 3) < 2
    least = max(DISPLACED, 3 * maps.step)
    for sign in (1, -1):
        for region in regions(maps.pair.known & (sign * gap > least) & (rows < 0.6 * len(gap)), 0.04):
            columns = region.any(axis=0).sum()
            has_no_lintel = (region & under_the_ceiling).any(axis=0).sum() > 0.5 * columns
            tall = region.sum() > 0.3 * SIZE[1] * columns
            if has_no_lintel and tall and _changed_order(maps, region) and maps.pictures_agree(region):
                box = maps.pair.box(region)
                sign_shown: DepthSign = "wall_farther" if sign > 0 else "wall_nearer"
                yield Finding("plane_moved", box, LIKELY, change="moved", depth_shows=sign_shown)


def _changed_order(maps: DepthComparison, region: Mask) -> bool:
    """Another curve of the same depths puts a near wall elsewhere too, but keeps its place in the order."""
    one, other = (
        (side.disparity < np.median(side.disparity[region])).mean() for side in (maps.reference, maps.render)
    )
    return bool(abs(one - other) > 0.04)


def _bare_wall(maps: DepthComparison) -> Mask:
    rows = np.arange(len(maps.pair.known))[:, None]
    bare = maps.pair.known.copy()
    for walls in (maps.reference.walls, maps.render.walls):
        bare &= (rows > walls.ceiling_rows + 1) & (abs(walls.relief) < maps.step) & walls.plain
    return bare
