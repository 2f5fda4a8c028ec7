"""Gives every room that the brief needs a storey and a first position."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, count, product

from validate_layout.extras.plans.check import missing_rooms
from validate_layout.extras.plans.geometry import (
    bounds,
    common_run,
    free_walls,
    opposite,
    outward,
    shared_area,
)
from validate_layout.extras.plans.model import DOOR_WIDTH, NEIGHBOUR_GAP, ROOM_TYPES, Box, Brief, Room

GRAZE = 0.5  # m: a room that runs along another for less doesn't stop it from growing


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
    least = ROOM_TYPES[room.type].min_area
    side = math.sqrt(least)
    if not level:
        x, y = (others[0].box if others else brief.envelope)[:2]
        return room.at((x, y, x + side, y + side))
    boxes = [other.box for other in level]
    hosts = [other for other in level if other.dwelling == room.dwelling] or level
    outline, home = bounds(boxes), bounds(host.box for host in hosts)
    commons = [other for other in others if other.type == "common"]
    halls = [common for common in commons if common.storey == room.storey]

    def misfit(spot: Room) -> float:
        """In shares of the room."""
        box, area = spot.box, spot.area
        clash = sum(shared_area(box, other) for other in boxes) + area - shared_area(box, brief.envelope)
        protruding = 2 * area - shared_area(box, outline) - shared_area(box, home)
        cost = (clash + protruding / 4) / area + max(0, 1 - area / least) - _snugness(box, hosts) / 4
        if room.type == "common":
            cost -= max((shared_area(box, common.box) for common in commons), default=0) / area
        if room.type == "entry" and not _snugness(box, halls):
            cost += 0.1 if room.storey == 0 and _has_outside_wall(box, boxes) else 1
        return cost

    reach = math.inf if room.type == "common" else side
    spots = _spots(room.type, [host.box for host in hosts])
    return min((room.at(_grown(spot, boxes, outline, reach)) for spot in spots), key=misfit)


def _spots(kind: str, hosts: Sequence[Box]) -> Iterator[Box]:
    """Rectangles against each end of each host's walls: just large enough, or a seed for a narrow hole."""
    area, least, _ = ROOM_TYPES[kind]
    shapes = (least, area / least), (area / least, least), (least / 2, least)
    for host, side, (out, run), end in product(hosts, range(4), shapes, (0, 1)):
        along = 1 - side % 2
        box = list(host)
        box[opposite(side)], box[side] = host[side], host[side] + outward(side) * out
        box[along] = host[along + 2] - run if end else host[along]
        box[along + 2] = box[along] + run
        yield box[0], box[1], box[2], box[3]


def _has_outside_wall(box: Box, others: Sequence[Box]) -> bool:
    return any(wall.length >= DOOR_WIDTH for wall in free_walls(box, others, NEIGHBOUR_GAP))


def _snugness(box: Box, hosts: Sequence[Room]) -> float:
    """The share of the box's sides that could have a door to a host."""
    sides = {
        side
        for host, side in product([host.box for host in hosts], range(4))
        if abs(box[side] - host[opposite(side)]) <= NEIGHBOUR_GAP
        and common_run(box, host, 1 - side % 2) >= DOOR_WIDTH
    }
    return len(sides) / 4


def _grown(spot: Box, others: Sequence[Box], outline: Box, reach: float) -> list[float]:
    """Each side moves out to the next wall, if that is within reach."""
    box = list(spot)
    for side in range(4):
        along, sign = 1 - side % 2, outward(side)
        ahead = [
            other[opposite(side)]
            for other in others
            if common_run(box, other, along) > GRAZE and sign * (other[side] - box[side]) > 0
        ]
        step = min(sign * (wall - box[side]) for wall in [*ahead, outline[side]])
        if 0 < step <= reach:
            box[side] += sign * step
    return box
