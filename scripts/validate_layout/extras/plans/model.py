"""Briefs, rooms and the limits that they are held to. Metres; the street runs along y = 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Box: TypeAlias = tuple[float, float, float, float]  # x0, y0, x1, y1

EPSILON = 1e-6  # every comparison allows this much
DOOR_WIDTH = 0.9
WALL_GAP = 0.01  # walls this close are one wall
NEIGHBOUR_GAP = 0.75  # rooms of a proposal this close were meant to touch
MAX_OVERLAP = 0.01  # m²
STAIR_AREA = 4.0  # m² that common rooms of consecutive storeys must share
MAX_ROOMS = 100
MAX_STOREYS = 4
BEDROOMS = ("main_bedroom", "bedroom")
CIRCULATION = ("entry", "common")
DEAD_ENDS = ("bath", "wc")  # nobody walks through these to another room
DISCLAIMER = "Not a construction document or code certification."


class RoomType(NamedTuple):
    min_area: float
    min_side: float
    max_ratio: float


ROOM_TYPES = {
    "entry": RoomType(2, 1.0, 5),
    "living": RoomType(11, 2.7, 3),
    "kitchen": RoomType(6, 1.8, 3.5),
    "bath": RoomType(3, 1.4, 3.5),
    "main_bedroom": RoomType(12, 2.7, 2.5),
    "bedroom": RoomType(8, 2.2, 2.5),
    "common": RoomType(6, 1.2, 10),
}
# No brief asks for these. They range from a cupboard to a garage, so only a sliver is a fault.
EXTRA_TYPES = ("wc", "other")
ROOM_TYPES |= dict.fromkeys(EXTRA_TYPES, RoomType(0.2, 0.3, 50))


class Room(NamedTuple):
    id: str
    dwelling: str | None
    type: str
    storey: int
    x: float
    y: float
    width: float
    depth: float
    written_type: str | None = None  # such as "balcony" or "Living Room", where that is not `type`

    @property
    def box(self) -> Box:
        return self.x, self.y, self.x + self.width, self.y + self.depth

    @property
    def area(self) -> float:
        return self.width * self.depth

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.depth / 2

    def at(self, box: Sequence[float]) -> "Room":
        x0, y0, x1, y1 = box
        size = round(x1 - x0, 9), round(y1 - y0, 9)
        return Room(
            self.id,
            self.dwelling,
            self.type,
            self.storey,
            round(x0, 9),
            round(y0, 9),
            *size,
            self.written_type,
        )


@dataclass(frozen=True)
class Dwelling:
    id: str
    bedrooms: int

    @property
    def room_types(self) -> list[str]:
        return ["entry", "living", "kitchen", "bath", "main_bedroom"] + ["bedroom"] * (self.bedrooms - 1)

    @property
    def min_area(self) -> float:
        return sum(ROOM_TYPES[kind].min_area for kind in self.room_types)


@dataclass(frozen=True)
class Brief:
    id: str
    width: float
    depth: float
    storeys: int
    dwellings: tuple[Dwelling, ...]
    front: float = 3.0
    side: float = 1.2
    rear: float = 3.0
    min_open_space: float = 0.55
    type: str | None = None

    @property
    def envelope(self) -> Box:
        """The ground inside the setback lines."""
        return self.side, self.front, self.width - self.side, self.depth - self.rear

    @property
    def max_footprint(self) -> float:
        return (1 - self.min_open_space) * self.width * self.depth

    @property
    def storey_capacity(self) -> float:
        """The most floor area that one storey can have."""
        x0, y0, x1, y1 = self.envelope
        return min(self.max_footprint, max(0, x1 - x0) * max(0, y1 - y0))

    @property
    def min_common_area(self) -> float:
        """On each storey."""
        return ROOM_TYPES["common"].min_area if self.storeys > 1 else 0

    @property
    def min_floor_area(self) -> float:
        return sum(dwelling.min_area for dwelling in self.dwellings) + self.storeys * self.min_common_area
