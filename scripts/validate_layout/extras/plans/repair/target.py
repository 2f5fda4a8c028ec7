"""What a repair aims at: where the rooms want to be, and which of the proposal's irregularities are meant."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.extras.plans.geometry import free_walls, near_pairs
from validate_layout.extras.plans.model import NEIGHBOUR_GAP, ROOM_TYPES, WALL_GAP, Brief, Room

ADDED_PULL = 0.1  # a room that wasn't proposed gives way to those that were
EXPOSED_SHARE = 0.7  # of a side that must be free for it to count as an outside wall


@dataclass(frozen=True)
class Target:
    """A face is one side of one room, numbered `4 * room + side`."""

    brief: Brief
    rooms: Sequence[Room]  # with their storeys and first positions
    centres: Floats  # rooms x 2
    sizes: Floats  # rooms x 2
    pull: Floats
    compact: bool  # the rooms fill one rectangle a storey, and the storeys stack
    exposed: frozenset[int]  # faces that may stand back from their cut, as in an L or a court
    wobble: float  # steps smaller than this are the proposal's noise

    @cached_property
    def areas(self) -> list[float]:
        return self.sizes.prod(axis=1).tolist()


def aim_at(brief: Brief, proposal: Sequence[Room], rooms: Sequence[Room], compact: bool) -> Target:
    proposed = {room.id: room for room in proposal}
    wanted = [proposed.get(room.id, room) for room in rooms]
    return Target(
        brief=brief,
        rooms=rooms,
        centres=np.array([room.centre for room in wanted]),
        sizes=np.array([_size(brief, room, compact) for room in wanted]),
        pull=np.array([1 if room.id in proposed else ADDED_PULL for room in rooms]),
        compact=compact,
        exposed=frozenset() if compact else _exposed(rooms),
        wobble=_wobble(proposal),
    )


def reads_as_a_plan(proposal: Sequence[Room]) -> bool:
    """Whether most rooms adjoin the rest of their dwelling and few are heaped up. If not, it is a scatter."""
    pairs = [pair for pair in near_pairs(proposal) if pair.facing]
    clusters = [{index} for index in range(len(proposal))]
    for first, second, *_ in pairs:
        if proposal[first].dwelling == proposal[second].dwelling:
            for index in (merged := clusters[first] | clusters[second]):
                clusters[index] = merged
    largest = {}
    for index in sorted(range(len(proposal)), key=lambda index: len(clusters[index])):
        largest[proposal[index].dwelling, proposal[index].storey] = len(clusters[index])
    together = sum(largest.values()) > len(proposal) * 3 / 4
    return together and sum(pair.overlap for pair in pairs) < sum(room.area for room in proposal) / 4


def _size(brief: Brief, room: Room, compact: bool) -> tuple[float, float]:
    limits = ROOM_TYPES[room.type]
    if compact:  # rearranged rooms keep their area, but their shape means nothing any more
        side = math.sqrt(max(limits.min_area, min(room.area, brief.storey_capacity / 2)))
        return side, side
    width, depth = min(room.width, brief.width), min(room.depth, brief.depth)
    return max(width, limits.min_side), max(depth, limits.min_side)


def _exposed(rooms: Sequence[Room]) -> frozenset[int]:
    faces = set()
    for index, room in enumerate(rooms):
        others = [other.box for other in rooms if other.storey == room.storey and other is not room]
        walls = free_walls(room.box, others, NEIGHBOUR_GAP)
        for side in range(4):
            length = room.width if side % 2 else room.depth
            if sum(wall.length for wall in walls if wall.side == side) >= EXPOSED_SHARE * length:
                faces.add(4 * index + side)
    return frozenset(faces)


def _wobble(proposal: Sequence[Room]) -> float:
    """Judged by how far neighbours miss each other: four medians cover nearly all of a normal spread."""
    misses = [abs(min(pair.along_x, pair.along_y)) for pair in near_pairs(proposal) if pair.facing]
    return min(NEIGHBOUR_GAP, WALL_GAP + 4 * median(misses or [0]))
