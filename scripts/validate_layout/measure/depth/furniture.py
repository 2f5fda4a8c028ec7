"""Furniture that left its place."""

from itertools import product

import numpy as np

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import place
from validate_layout.measure.depth.comparison import CERTAIN, SLIGHT, Comparison, Side, regions
from validate_layout.model.finding import Finding

SMALLEST_PIECE = 0.015  # of the picture; a restyle adds and drops smaller things as it likes
CLEAR_OF_THE_WALL = 0.08  # of the room's depth: a piece in a new shape differs by less


def moved_furniture(maps: Comparison, *, keep_furniture: bool) -> list[Finding]:
    """The largest piece that left its place. Furniture that was only added moves nothing."""
    gone, new = (_pieces(maps, side, other) for side, other in maps.both_ways())
    if not gone:
        return []
    box = maps.pair.box(gone[0])
    text = f"Furniture {place(box)} has left its place"
    if any(_order_changed(maps, one, other) for one, other in product(gone[:1], new[:3])):
        text += ", and the order of the furniture from near to far has changed"
    return [Finding("furniture_moved", box, CERTAIN if keep_furniture else SLIGHT, f"{text}.")]


def _pieces(maps: Comparison, side: Side, other: Side) -> list[Mask]:
    standing = maps.standing(side, other) & (side.disparity - other.disparity > CLEAR_OF_THE_WALL)
    parts = regions(standing, SMALLEST_PIECE, narrowest=4)
    return [part for part in parts if maps.pair.box(part)[3] > 0.55 and not maps.looks_unchanged(part)]


def _order_changed(maps: Comparison, one: Mask, other: Mask) -> bool:
    before, after = (
        np.median(side.disparity[one]) - np.median(side.disparity[other])
        for side in (maps.reference, maps.render)
    )
    return bool(before > maps.step and after < -maps.step)
