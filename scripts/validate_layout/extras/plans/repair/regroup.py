"""Trees for rooms too scattered to mend one by one: each dwelling in one piece, along a common spine.

The proposal still decides which dwelling and which room lies on which side of every cut.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from validate_layout.extras.plans.model import ROOM_TYPES, Room
from validate_layout.extras.plans.repair.target import Target
from validate_layout.extras.plans.repair.tree import Forest, Tree, join

SPINE_WIDTH = 1.6  # m


def regroupings(target: Target) -> Iterator[tuple[Target, Forest]]:
    """The spine runs either way, down the middle or along either edge."""
    for axis in (0, 1):
        sizes = target.sizes.copy()
        for room, size in zip(target.rooms, sizes, strict=True):
            if room.type == "common":
                size[1 - axis], size[axis] = size.prod() / SPINE_WIDTH, SPINE_WIDTH
        storeys = range(target.brief.storeys)
        forests = (tuple(_storey(target, storey, axis, share) for storey in storeys) for share in (0.5, 0, 1))
        yield from ((replace(target, sizes=sizes), forest) for forest in dict.fromkeys(forests))


def _storey(target: Target, storey: int, axis: int, share: float) -> Tree:
    """`share` of the dwellings' area comes before the spine along `axis`."""
    rooms, along = target.rooms, 1 - axis
    groups: dict[str | None, list[int]] = {}
    for index, room in enumerate(rooms):
        if room.storey == storey:
            groups.setdefault(room.dwelling, []).append(index)
    commons = sorted(groups.pop(None, []), key=lambda index: rooms[index].centre[along])
    dwellings = sorted(groups.values(), key=lambda group: _middle(rooms, group, axis))
    areas = [_area(target, group) for group in dwellings]
    at = min(range(len(areas) + 1), key=lambda at: abs(sum(areas[:at]) - share * sum(areas)))

    x0, y0, x1, y1 = target.brief.envelope
    spans = x1 - x0, y1 - y0
    length = math.sqrt(sum(areas) * spans[along] / spans[axis])

    def wing(members: list[list[int]], door_side: int) -> list[Tree]:
        parts = []
        for group in sorted(members, key=lambda group: _middle(rooms, group, along)):
            across = sum(_area(target, other) for other in members) / length
            run = _area(target, group) / across
            # With no spine to open onto, entries face outwards.
            side = door_side if commons else (door_side + 2) % 4
            parts.append(_dwelling(target, group, (run, across) if axis else (across, run), side))
        return [join(along, parts)] if parts else []

    spine = [join(along, commons)] if commons else []
    return join(axis, wing(dwellings[:at], axis + 2) + spine + wing(dwellings[at:], axis))


def _dwelling(target: Target, members: list[int], size: Sequence[float], door_side: int) -> Tree:
    """Cuts where both parts come out squarest, keeping the entry on `door_side`."""
    if len(members) == 1:
        return members[0]
    rooms, total = target.rooms, _area(target, members)
    options = []
    for axis in (0, 1):
        order = sorted(members, key=lambda index: rooms[index].centre[axis])
        if axis == door_side % 2:
            order.sort(key=lambda index: (rooms[index].type == "entry") == (door_side >= 2))
        for at in range(1, len(order)):
            parts = []
            for part in (order[:at], order[at:]):
                share = _area(target, part) / total
                parts.append((part, (size[0], size[1] * share) if axis else (size[0] * share, size[1])))
            options.append((sum(_misfit(rooms, *part) for part in parts), axis, parts))
    _, axis, parts = min(options)
    return join(axis, (_dwelling(target, *part, door_side) for part in parts))


def _misfit(rooms: Sequence[Room], members: list[int], size: Sequence[float]) -> float:
    needed = max(ROOM_TYPES[rooms[index].type].min_side for index in members)
    return max(0, needed - min(size)) + math.log(max(size) / min(size)) / 4


def _area(target: Target, members: list[int]) -> float:
    return sum(target.areas[index] for index in members)


def _middle(rooms: Sequence[Room], members: list[int], axis: int) -> float:
    return fmean(rooms[index].centre[axis] for index in members)
