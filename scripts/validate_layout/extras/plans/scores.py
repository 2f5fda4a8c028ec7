"""Six rough objectives for comparing plans of one brief: from 0 to 1, higher being better."""

import math
from collections.abc import Sequence
from statistics import fmean

from validate_layout.extras.plans.geometry import covered_area, free_walls
from validate_layout.extras.plans.model import BEDROOMS, CIRCULATION, Brief, Room

NAMES = ("density", "daylight", "privacy", "circulation", "carbon", "cost")

HABITABLE = ("living", "kitchen", *BEDROOMS)
STOREY_HEIGHT = 3.0
DAYLIGHT_REACH = 4.0  # m from an outside wall: about twice the height of a window's head


def scores(brief: Brief, rooms: Sequence[Room]) -> dict[str, float]:
    if not rooms:
        return dict.fromkeys(NAMES, 0.0)
    floor_area = sum(room.area for room in rooms)
    outside = {room: _free_length(room, [other for other in rooms if other is not room]) for room in rooms}
    lit = [min(1, outside[room] * DAYLIGHT_REACH / room.area) for room in rooms if room.type in HABITABLE]
    quiet = [_quiet_share(room, rooms) for room in rooms if room.type in BEDROOMS]
    skin = sum(outside.values()) * STOREY_HEIGHT + 2 * covered_area(room.box for room in rooms)
    allowed = brief.storey_capacity * brief.storeys
    values = (
        floor_area / allowed if allowed else 0,
        fmean(lit or [0]),
        fmean(quiet or [0]),
        1 - sum(room.area for room in rooms if room.type in CIRCULATION) / floor_area,
        _square_block_skin(floor_area, brief.storeys) / skin,
        brief.min_floor_area / floor_area,
    )
    return {name: min(1.0, max(0.0, value)) for name, value in zip(NAMES, values, strict=True)}


def _free_length(room: Room, others: Sequence[Room]) -> float:
    boxes = [other.box for other in others if other.storey == room.storey]
    return sum(wall.length for wall in free_walls(room.box, boxes))


def _quiet_share(room: Room, rooms: Sequence[Room]) -> float:
    strangers = [other for other in rooms if other.dwelling != room.dwelling]
    return _free_length(room, strangers) / (2 * (room.width + room.depth))


def _square_block_skin(floor_area: float, storeys: int) -> float:
    footprint = floor_area / storeys
    return 4 * math.sqrt(footprint) * storeys * STOREY_HEIGHT + 2 * footprint
