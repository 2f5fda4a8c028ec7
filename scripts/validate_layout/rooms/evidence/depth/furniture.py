"""What stands in front of the walls: furniture that moved, and places that it hides."""

from itertools import product

import numpy as np

from validate_layout.rooms.evidence.depth.comparison import CERTAIN, NOTED, Comparison, Side, place, regions
from validate_layout.rooms.evidence.depth.look import grown
from validate_layout.rooms.model import Box, Finding
from validate_layout.shared.arrays import Mask

SMALLEST_PIECE = 0.015  # of the picture; a restyle adds and drops smaller things as it likes
CLEAR_OF_THE_WALL = 0.08  # of the room's depth: a piece in a new shape differs by less
COVERED = 0.7  # of a place, for it to count as hidden


def moved_furniture(maps: Comparison, *, keep_furniture: bool) -> list[Finding]:
    """The largest piece that left its place. Furniture that was only added moves nothing."""
    gone, new = (_pieces(maps, side, other) for side, other in maps.both_ways())
    if not gone:
        return []
    box = maps.pair.box(gone[0])
    text = f"Furniture {place(box)} has left its place"
    if any(_order_changed(maps, one, other) for one, other in product(gone[:1], new[:3])):
        text += ", and the order of the furniture from near to far has changed"
    return [Finding("furniture_moved", box, CERTAIN if keep_furniture else NOTED, f"{text}.")]


def is_covered(maps: Comparison, box: Box, side: Side) -> bool:
    """Whether something that only this side has stands over the box, its upper part included."""
    other = maps.render if side is maps.reference else maps.reference
    cover = grown(maps.standing(side, other), 2)
    upper = (box[0], box[1], box[2], box[1] + (box[3] - box[1]) / 3)
    parts = [maps.pair.region(part) for part in (box, upper)]
    return all(part.any() and cover[part].mean() >= COVERED for part in parts)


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
