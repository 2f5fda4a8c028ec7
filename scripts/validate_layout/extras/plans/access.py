"""Who can get where: from the street to each entry, and from each entry to its rooms."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations

from validate_layout.extras.plans.geometry import Pair, shared_area
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import CIRCULATION, DEAD_ENDS, EPSILON, STAIR_AREA, Room


def stairs(rooms: Sequence[Room]) -> list[tuple[int, int]]:
    commons = [index for index, room in enumerate(rooms) if room.type == "common"]
    return [
        (a, b)
        for a, b in combinations(commons, 2)
        if abs(rooms[a].storey - rooms[b].storey) == 1
        and shared_area(rooms[a].box, rooms[b].box) >= STAIR_AREA - EPSILON
    ]


class Access:
    """The doors and stairs that a plan has room for. Rooms are named by their index."""

    def __init__(self, rooms: Sequence[Room], pairs: Iterable[Pair]) -> None:
        self._rooms = rooms
        self._links: list[list[int]] = [[] for _ in rooms]
        for a, b in [(pair.first, pair.second) for pair in pairs if pair.door_capable] + stairs(rooms):
            self._links[a].append(b)
            self._links[b].append(a)

    def entries_without_route(self, ground: OpenGround) -> list[int]:
        rooms = self._rooms
        at_street = [
            index
            for index, room in enumerate(rooms)
            if room.storey == 0 and room.type in CIRCULATION and ground.door_walls(room.box)
        ]
        reached = self._walk(at_street, lambda here, there: here.type == "common")
        return [index for index, room in enumerate(rooms) if room.type == "entry" and index not in reached]

    def unreachable_rooms(self, dead_ends: Collection[str] = DEAD_ENDS) -> list[int]:
        """A dwelling without an entry has none: its fault is the missing room."""
        rooms = self._rooms
        entries = [index for index, room in enumerate(rooms) if room.type == "entry"]
        reached = self._walk(
            entries, lambda here, there: here.type not in dead_ends and here.dwelling == there.dwelling
        )
        entered = {rooms[index].dwelling for index in entries}
        return [
            index for index, room in enumerate(rooms) if room.dwelling in entered and index not in reached
        ]

    def _walk(self, starts: list[int], may_pass: Callable[[Room, Room], bool]) -> set[int]:
        reached, waiting = set(starts), list(starts)
        while waiting:
            here = waiting.pop()
            for there in self._links[here]:
                if there not in reached and may_pass(self._rooms[here], self._rooms[there]):
                    reached.add(there)
                    waiting.append(there)
        return reached
