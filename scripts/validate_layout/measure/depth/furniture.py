"""Furniture that left its place."""

import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.measure.depth.comparison import CERTAIN, DepthComparison, DepthSide, regions
from validate_layout.model.finding import Finding

SMALLEST_PIECE = 0.015  # of the picture; a restyle adds and drops smaller things as it likes
CLEAR_OF_THE_WALL = 0.08  # of the room's depth: a piece in a new shape differs by less


def moved_furniture(maps: DepthComparison) -> list[Finding]:
    """Largest first. Furniture that was only added moves nothing."""
    gone, new = (_pieces(maps, side, other) for side, other in maps.both_ways())
    return [
        Finding(
            "furniture_moved",
            maps.pair.box(piece),
            CERTAIN,
            change="moved",
            depth_shows="reordered" if any(_order_changed(maps, piece, other) for other in new[:3]) else None,
        )
        for piece in gone
    ]


def _pieces(maps: DepthComparison, side: DepthSide, other: DepthSide) -> list[Mask]:
    standing = maps.standing(side, other) & (side.disparity - other.disparity > CLEAR_OF_THE_WALL)
    parts = regions(standing, SMALLEST_PIECE, narrowest=4)
    return [part for part in parts if maps.pair.box(part)[3] > 0.55 and not maps.pictures_agree(part)]


def _order_changed(maps: DepthComparison, one: Mask, other: Mask) -> bool:
    before, after = (
        np.median(side.disparity[one]) - np.median(side.disparity[other])
        for side in (maps.reference, maps.render)
    )
    return bool(before > maps.step and after < -maps.step)
