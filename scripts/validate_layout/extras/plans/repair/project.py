"""Reads a slicing tree off a set of rectangles, cutting where the least is crossed."""

import math
from collections.abc import Sequence

from validate_layout.extras.plans.model import Room
from validate_layout.extras.plans.repair.tree import Forest, Tree, join

SPLIT_DWELLING = 0.05  # m²: a small cost for parting a dwelling, which decides between equal cuts
WIDE_GAP = 0.01  # a bonus for each metre of gap, so that the first cut runs through a courtyard


def project(rooms: Sequence[Room], storeys: int) -> Forest:
    levels = ([index for index, room in enumerate(rooms) if room.storey == n] for n in range(storeys))
    return tuple(_tree(rooms, level) for level in levels)


def _tree(rooms: Sequence[Room], members: list[int]) -> Tree:
    if len(members) == 1:
        return members[0]
    options = []
    for axis in (0, 1):
        order = sorted(members, key=lambda index: rooms[index].centre[axis])
        starts = [rooms[index].box[axis] for index in order]
        ends = [rooms[index].box[axis + 2] for index in order]
        owners = [rooms[index].dwelling for index in order]
        for at in range(1, len(order)):
            # Long cuts gather more noise than short ones, and must not lose to them for that.
            cost = _crossing(ends[:at], starts[at:]) / math.sqrt(min(at, len(order) - at))
            if len(set(owners)) > 1:
                cost += SPLIT_DWELLING * len(set(owners[:at]) & set(owners[at:]))
            options.append((round(cost, 9), axis, order[:at], order[at:]))
    _, axis, low, high = min(options)
    return join(axis, (_tree(rooms, low), _tree(rooms, high)))


def _crossing(ends: Sequence[float], starts: Sequence[float]) -> float:
    """The summed squares of how far walls must move to clear a cut between them; negative for a gap."""
    last, first = max(ends), min(starts)
    if last <= first + 1e-9:
        return WIDE_GAP * (last - first)
    cut, walls = (last + first) / 2, [last, first]
    for _ in range(3):
        walls = [end for end in ends if end > cut] + [start for start in starts if start < cut]
        cut = sum(walls) / len(walls)
    return sum((wall - cut) ** 2 for wall in walls)
