"""What the depth maps show at a place that the pictures doubt."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import Box
from validate_layout.measure.depth.appearance import folded
from validate_layout.measure.depth.comparison import DepthComparison, DepthSide
from validate_layout.measure.depth.registration import SIZE
from validate_layout.measure.field import grown

UPPER = 0.6  # of a place's height: sofas and beds stand before the rest in any room
# Of the picture's height: the least wall above a lintel, and the most that noise moves a ceiling line.
HEADROOM, SAME_CEILING = 0.015, 0.02


@dataclass(frozen=True)
class Place:
    """Shares of the place's width. "Here" is the side that has the doubted lines, "there" the other."""

    standing_here: float  # something is before the wall, here alone
    standing_there: float
    furnished: float  # something is before the wall on both sides
    open_there: float  # the other map steps back behind its wall
    under_a_lintel: bool  # there is wall between its top and the ceiling
    same_ceiling: bool


def place_at(maps: DepthComparison, box: Box, here: DepthSide) -> Place | None:
    """None where the maps have no reading."""
    x0, y0, x1, y1 = box
    upper = maps.pair.region((x0, y0, x1, y0 + UPPER * (y1 - y0)))
    if (upper & maps.pair.known).sum() <= upper.sum() / 2:
        return None
    rows, columns = np.flatnonzero(upper.any(axis=1)), np.flatnonzero(upper.any(axis=0))

    def share(mask: Mask) -> float:
        return float(((mask & maps.pair.known)[np.ix_(rows, columns)].mean(axis=0) > 0.55).mean())

    there = maps.render if here is maps.reference else maps.reference
    own, other = here.walls.relief, there.walls.relief
    gap, step = here.disparity - there.disparity, maps.step
    ceilings = np.stack([side.walls.ceiling_rows[columns] for side in (here, there)]) / SIZE[1]
    # A curtain hangs close to its wall, and so high that it can pass for it. Half a step will do.
    curtain = (gap > step / 2) & (other > -step / 4)
    curtain &= here.appearance is not None and folded(here.appearance)  # a pier or a chimney breast is smooth
    return Place(
        standing_here=share(grown((np.minimum(own, gap) > step / 2) | curtain, 1)),
        standing_there=share(grown(np.minimum(other, -gap) > step, 1)),
        furnished=share(np.minimum(own, other) > step),
        open_there=share(other < -step),
        under_a_lintel=bool(
            ceilings.min() == 0 or rows[0] / SIZE[1] - ceilings.mean(axis=0).min() > HEADROOM
        ),
        same_ceiling=bool(np.median(np.ptp(ceilings, axis=0)) < SAME_CEILING),
    )
