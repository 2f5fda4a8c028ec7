"""Where to draw doors. A plan only says where they could be; this picks the ones a builder would hang."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from validate_layout.extras.plans.access import stairs
from validate_layout.extras.plans.geometry import (
    Wall,
    intersection,
    near_pairs,
    outward,
    shared_area,
    shared_wall,
)
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import BEDROOMS, CIRCULATION, DEAD_ENDS, Box, Brief, Room

LEAF = 0.8
JAMB = 0.15
FLIGHT = 2.5, 0.9  # m long and wide
OPEN_PLAN = ("living", "kitchen", "common")
# How reluctantly one walks through a room to reach another.
RELUCTANCE = {"common": 0, "entry": 0, "living": 1, "kitchen": 2, "other": 2, "main_bedroom": 4, "bedroom": 5}
SIDE_DOOR = (3, 0, 3, 4)  # the same for a street door, by side


class Door(NamedTuple):
    """It swings into `room`, hinged at the wall's `start`."""

    room: int
    wall: Wall
    has_leaf: bool

    @property
    def swing(self) -> Box:
        side, position, start, end = self.wall
        across, along = sorted((position, position - outward(side) * LEAF)), sorted((start, end))
        xs, ys = (along, across) if side % 2 else (across, along)
        return xs[0], ys[0], xs[1], ys[1]


def hang_doors(brief: Brief, rooms: Sequence[Room]) -> list[Door]:
    ways = sorted(_ways(brief, rooms), key=lambda way: way[0])
    reached: set[int | None] = {None}
    entries = {index for index, room in enumerate(rooms) if room.type == "entry"}
    doors: list[Door] = []
    while way := next((way for way in ways if way[1] in reached | entries and way[2] not in reached), None):
        _, source, index, wall = way
        reached.add(index)
        if wall:
            private = source is None or rooms[source].type in BEDROOMS or rooms[index].type not in OPEN_PLAN
            swings = [door.swing for door in doors if rooms[door.room].storey == rooms[index].storey]
            ends = [Door(index, end, private) for end in _ends(wall)]
            doors.append(min(ends, key=lambda door: _clash(door.swing, swings)))
    return doors


def place_flight(lower: Box, upper: Box, doors: Sequence[Door]) -> Box:
    """A straight flight on the floor that two common rooms share, as clear of doors as it can be."""
    x0, y0, x1, y1 = intersection(lower, upper)
    width, depth = map(min, (x1 - x0, y1 - y0), FLIGHT if x1 - x0 > y1 - y0 else FLIGHT[::-1])
    shares = (1, 0, 0.75, 0.25, 0.5)
    corners = ((x0 + (x1 - x0 - width) * a, y0 + (y1 - y0 - depth) * b) for a, b in product(shares, shares))
    swings = [door.swing for door in doors]
    return min(((x, y, x + width, y + depth) for x, y in corners), key=lambda box: _clash(box, swings))


def _clash(box: Box, swings: Sequence[Box]) -> float:
    """A door needs clear floor on both of its sides."""
    around = box[0] - LEAF / 2, box[1] - LEAF / 2, box[2] + LEAF / 2, box[3] + LEAF / 2
    return round(sum(shared_area(around, swing) for swing in swings), 3)


def _ways(brief: Brief, rooms: Sequence[Room]) -> Iterator[tuple[float, int | None, int, Wall | None]]:
    """Reluctance, the room that one comes from (None for the street), the room entered, and its wall."""
    ground = OpenGround(brief, [room.box for room in rooms if room.storey == 0])
    for index, room in enumerate(rooms):
        if room.storey == 0 and room.type in CIRCULATION:
            for wall in ground.door_walls(room.box):
                yield SIDE_DOOR[wall.side] + (5 if room.type == "entry" else 0), None, index, wall
    for a, b in stairs(rooms):
        yield from ((5, a, b, None), (5, b, a, None))
    for pair in near_pairs(rooms):
        for source, index in (pair[:2], pair[1::-1]) if pair.door_capable else ():
            here, there = rooms[source], rooms[index]
            owner = None if there.type in CIRCULATION else there.dwelling
            if here.dwelling == owner and here.type not in DEAD_ENDS:
                yield RELUCTANCE[here.type], source, index, shared_wall(there.box, here.box)


def _ends(wall: Wall) -> list[Wall]:
    jamb = min(JAMB, (wall.length - LEAF) / 2)
    return [
        wall._replace(start=wall.start + jamb, end=wall.start + jamb + LEAF),
        wall._replace(start=wall.end - jamb, end=wall.end - jamb - LEAF),
    ]
