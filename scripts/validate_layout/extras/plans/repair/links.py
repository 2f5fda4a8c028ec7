"""Chooses the doors, stairs and street doors that a tree's rooms come nearest to having."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from validate_layout.extras.plans.geometry import bounds, common_run, free_walls, opposite, outward
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import (
    BEDROOMS,
    CIRCULATION,
    DEAD_ENDS,
    DOOR_WIDTH,
    STAIR_AREA,
    Box,
    Brief,
    Room,
)
from validate_layout.extras.plans.repair.target import Target
from validate_layout.extras.plans.repair.tree import Lines

STREET = -1
PASSAGE = 0.6  # m kept clear in front of a street door, and on the way to it
THROUGH_BEDROOM = 1.0  # m of wall movement that is worth it to avoid a way through a bedroom
REOPENED = 1.5  # m: the cost of a door onto a courtyard that the proposal had and the rooms now fill
UNGUARDED = 0.05  # m: the next solve may build over a courtyard door, so one in the facade wins a tie


class Link(NamedTuple):
    """The way into `room`, through its `side`. A facade door is on the outline; a court door is not."""

    kind: Literal["door", "stair", "facade", "court"]
    source: int
    room: int
    side: int = 0


def choose_links(
    target: Target, rooms: Sequence[Room], lines: Lines, strain: Mapping[Link, float]
) -> tuple[list[Link], list[int]]:
    """A cheapest spanning tree from the street, and the rooms that no way leads to.

    A link costs the metres that it lacks now, plus its `strain` in earlier solves.
    """
    boxes = [room.box for room in rooms]
    offers = defaultdict(list)
    for lacking, link in (
        *_street_doors(target, rooms, boxes, lines),
        *_stairs(rooms, boxes),
        *((_door_shortfall(boxes, link), link) for link in possible_doors(rooms, lines)),
    ):
        if target.compact and link.kind == "door" and rooms[link.source].type in BEDROOMS:
            lacking += THROUGH_BEDROOM
        offers[link.source].append((lacking + strain.get(link, 0), link))

    # Entries lead on to their rooms whether or not the street leads to them.
    entries = [index for index, room in enumerate(rooms) if room.type == "entry"]
    waiting = sorted(offer for source in (STREET, *entries) for offer in offers[source])
    chosen: dict[int, Link] = {}
    while waiting:
        _, link = heapq.heappop(waiting)
        if link.room not in chosen:
            chosen[link.room] = link
            for offer in offers[link.room]:
                heapq.heappush(waiting, offer)

    needed = {index: link for index, link in chosen.items() if rooms[index].dwelling or link.kind == "stair"}
    for link in list(needed.values()):
        while link.source in chosen and link.source not in needed:
            link = needed[link.source] = chosen[link.source]
    stranded = [index for index, room in enumerate(rooms) if room.dwelling and index not in chosen]
    return list(needed.values()), stranded


def possible_doors(rooms: Sequence[Room], lines: Lines) -> Iterator[Link]:
    """Doors between rooms on the two sides of one cut, in the directions that one may walk."""
    on_line = defaultdict(list)
    for index, cell in enumerate(lines.cells):
        for side, line in enumerate(cell):
            on_line[line, side].append(index)
    for (line, side), members in on_line.items():
        for index, source in product(members, on_line.get((line, opposite(side)), [])):
            here, there = rooms[source], rooms[index]
            if there.type in CIRCULATION:
                allowed = here.type == "common"
            else:
                allowed = here.dwelling == there.dwelling and here.type not in DEAD_ENDS
            if allowed:
                yield Link("door", source, index, side)


def passage_sides(brief: Brief, outline: Box, side: int) -> list[int]:
    """The sides of the building that one walks along to reach a door on `side`."""
    return [side, 0 if outline[0] >= brief.width - outline[2] else 2] if side == 3 else [side]


def passage_limit(brief: Brief, side: int) -> float:
    return (0, 0, brief.width, brief.depth)[side] - outward(side) * PASSAGE


def _door_shortfall(boxes: Sequence[Box], link: Link) -> float:
    """Slightly negative for a wide wall, so that the surest of several good doors is taken."""
    here, there = boxes[link.source], boxes[link.room]
    lacking = DOOR_WIDTH - common_run(here, there, 1 - link.side % 2)
    return abs(there[link.side] - here[opposite(link.side)]) + max(lacking, lacking / 1000)


def _stairs(rooms: Sequence[Room], boxes: Sequence[Box]) -> Iterator[tuple[float, Link]]:
    commons = [index for index, room in enumerate(rooms) if room.type == "common"]
    for a, b in product(commons, commons):
        if abs(rooms[a].storey - rooms[b].storey) == 1:
            runs = [common_run(boxes[a], boxes[b], axis) for axis in (0, 1)]
            enough = min(runs) > 0 and math.prod(runs) >= STAIR_AREA
            yield (
                0 if enough else sum(max(0, math.sqrt(STAIR_AREA) - run) for run in runs),
                Link("stair", a, b),
            )


def _street_doors(
    target: Target, rooms: Sequence[Room], boxes: Sequence[Box], lines: Lines
) -> Iterator[tuple[float, Link]]:
    """Only doors under open sky: ground beneath an upper storey may not count as unbuilt everywhere."""
    brief, outline = target.brief, bounds(boxes)
    ground = None
    for index, room in enumerate(rooms):
        if room.storey or room.type not in CIRCULATION:
            continue
        box, costs = boxes[index], []
        for side in range(4):
            if lines.cells[index][side] == lines.outlines[0][side]:
                squeeze = sum(
                    max(0, outward(way) * (outline[way] - passage_limit(brief, way)))
                    for way in passage_sides(brief, outline, side)
                )
                costs.append(abs(outline[side] - box[side]) + squeeze)
                yield costs[-1], Link("facade", STREET, index, side)
            elif 4 * index + side in target.exposed:
                yield REOPENED, Link("court", STREET, index, side)
        if min(costs, default=math.inf) > UNGUARDED:
            clear = {wall.side for wall in free_walls(box, boxes, PASSAGE) if wall.length >= DOOR_WIDTH}
            if clear:
                ground = ground or OpenGround(brief, boxes)
                for side in sorted(clear & {wall.side for wall in ground.door_walls(box)}):
                    yield UNGUARDED, Link("court", STREET, index, side)
