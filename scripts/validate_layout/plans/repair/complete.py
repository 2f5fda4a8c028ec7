"""Gives every room that the brief needs a storey and a first position."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, count, product

from validate_layout.plans.check import missing_rooms
from validate_layout.plans.geometry import bounds, common_run, opposite, outward, shared_area
from validate_layout.plans.model import DOOR_WIDTH, NEIGHBOUR_GAP, ROOM_TYPES, Box, Brief, Room

GENEROSITY = 1.2  # an added room's area, over the least allowed


def complete(brief: Brief, proposal: Sequence[Room]) -> list[Room]:
    """The proposal's rooms, on storeys that exist, followed by those that it lacks."""
    rooms = [room._replace(storey=min(max(room.storey, 0), brief.storeys - 1)) for room in proposal]
    for dwelling, kind, storey in sorted(missing_rooms(brief, rooms), key=lambda gap: gap[1] != "common"):
        stem = f"common-{storey}" if dwelling is None else f"{dwelling}-{kind}"
        taken = {room.id for room in rooms}
        name = next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
        if storey is None:
            storey = home_storey(brief, rooms, dwelling)
        rooms.append(placed(brief, Room(name, dwelling, kind, storey, 0, 0, 1, 1), rooms))
    return rooms


def home_storey(brief: Brief, rooms: Sequence[Room], dwelling: str | None) -> int:
    """Where most of the dwelling's rooms are; failing that, the emptiest storey."""

    def claim(storey: int) -> tuple[int, float]:
        there = [room for room in rooms if room.storey == storey]
        return sum(room.dwelling == dwelling for room in there), -min_area(there)

    return max(range(brief.storeys), key=claim)


def min_area(rooms: Sequence[Room]) -> float:
    return sum(ROOM_TYPES[room.type].min_area for room in rooms)


def placed(brief: Brief, room: Room, others: Sequence[Room]) -> Room:
    """The room beside its own dwelling, in the hole that it left if there is one."""
    level = [other for other in others if other.storey == room.storey]
    side = math.sqrt(ROOM_TYPES[room.type].min_area * GENEROSITY)
    if not level:
        x, y = (others[0].box if others else brief.envelope)[:2]
        return room.at((x, y, x + side, y + side))
    boxes = [other.box for other in level]
    outline = bounds(boxes)
    hosts = [other for other in level if other.dwelling == room.dwelling] or level
    stacked = [other.box for other in others if other.type == room.type == "common"]

    def misfit(box: Box) -> float:
        area = (box[2] - box[0]) * (box[3] - box[1])
        clash = sum(shared_area(box, other) for other in boxes) + area - shared_area(box, brief.envelope)
        protruding = area - shared_area(box, outline)
        over_stairs = max((shared_area(box, other) for other in stacked), default=0)
        return (clash + (protruding - over_stairs) / 2) / area - _snugness(box, hosts) / 4

    spot = min(_spots(room.type, [host.box for host in hosts]), key=misfit)
    return room.at(_grown(spot, boxes, outline, reach=math.inf if room.type == "common" else side))


def _spots(kind: str, hosts: Sequence[Box]) -> Iterator[Box]:
    """The smallest allowed rectangles against each end of each host's walls."""
    limits = ROOM_TYPES[kind]
    shapes = limits.min_side, limits.min_area / limits.min_side
    for host, side, (out, run), end in product(hosts, range(4), (shapes, shapes[::-1]), (0, 1)):
        along = 1 - side % 2
        box = list(host)
        box[opposite(side)], box[side] = host[side], host[side] + outward(side) * out
        box[along] = host[along + 2] - run if end else host[along]
        box[along + 2] = box[along] + run
        yield box[0], box[1], box[2], box[3]


def _snugness(box: Box, hosts: Sequence[Room]) -> float:
    """The share of the box's sides that could have a door to a host."""
    return (
        sum(
            any(
                abs(box[side] - host.box[opposite(side)]) <= NEIGHBOUR_GAP
                and common_run(box, host.box, 1 - side % 2) >= DOOR_WIDTH
                for host in hosts
            )
            for side in range(4)
        )
        / 4
    )


def _grown(spot: Box, others: Sequence[Box], outline: Box, reach: float) -> list[float]:
    """Each side moves out to the next wall, if that is within reach."""
    box = list(spot)
    for side in range(4):
        along, sign = 1 - side % 2, outward(side)
        ahead = [
            other[opposite(side)]
            for other in others
            if common_run(box, other, along) > NEIGHBOUR_GAP * 2 / 3 and sign * (other[side] - box[side]) > 0
        ]
        step = min(sign * (wall - box[side]) for wall in [*ahead, outline[side]])
        if 0 < step <= reach:
            box[side] += sign * step
    return box
