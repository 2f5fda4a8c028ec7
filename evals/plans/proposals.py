"""Two seeded sources of faulty plans. Neither knows the checker or the repair."""

import math
import random
from collections.abc import Sequence

from evals.plans.briefs import by_storey
from validate_layout.extras.plans.model import Box, Brief, Dwelling, Room

USUAL_AREA = {
    "entry": 3.5,
    "living": 19,
    "kitchen": 8,
    "bath": 4.5,
    "main_bedroom": 14.5,
    "bedroom": 9.5,
    "common": 18,
}
FORGOTTEN = 0.03  # the chance that a room is left out
FREEHAND = 0.5  # the share of partis whose walls are drawn by eye
WOBBLE = 0.25  # m: the standard deviation of such a wall


def random_sketch(brief: Brief, seed: int) -> list[Room]:
    """Rooms of about the usual size on their dwelling's storey, centred anywhere inside the setbacks."""
    rng = random.Random(f"sketch {brief.id} {seed}")
    x0, y0, x1, y1 = brief.envelope
    rooms = []
    for storey, dwellings in enumerate(by_storey(brief)):
        wanted = [room for dwelling in dwellings for room in _unplaced(dwelling, storey)]
        for room in wanted + [_common(storey)] * (brief.storeys > 1):
            area, aspect = USUAL_AREA[room.type] * rng.uniform(0.8, 1.2), 2 ** rng.uniform(-1, 1)
            width, depth = math.sqrt(area * aspect), math.sqrt(area / aspect)
            x, y = rng.uniform(x0, x1) - width / 2, rng.uniform(y0, y1) - depth / 2
            rooms.append(room.at((x, y, x + width, y + depth)))
    return _handed_in(rooms, rng)


def heuristic_parti(brief: Brief, seed: int) -> list[Room]:
    """A block by rule of thumb: dwellings along a spine or a court, each in a day and a night band."""
    rng = random.Random(f"parti {brief.id} {seed}")
    x0, y0, x1, y1 = brief.envelope
    area = brief.storey_capacity * rng.uniform(0.75, 1.1)
    width = (x1 - x0) * rng.uniform(0.7, 1.03)
    left, front = x0 + (x1 - x0 - width) * rng.random(), y0 + rng.uniform(-0.2, 1)
    right, rear = left + width, front + area / width
    spine = rng.uniform(1.3, 2.4)

    rooms = []
    for storey, dwellings in enumerate(by_storey(brief)):
        two_wings = len(by_storey(brief)[0]) > 1
        start = left + (width - spine) / 2 if two_wings else left
        if brief.storeys > 1:  # on one storey the spine is an open court
            rooms.append(_common(storey).at((start, front, start + spine, rear)))
        wings = [(dwellings[::2], start + spine, right), (dwellings[1::2], start, left)]
        for wing, inner, outer in wings:
            plots = _divide(front, rear, [dwelling.min_area for dwelling in wing])
            for dwelling, (near, far) in zip(wing, plots, strict=True):
                rooms += _banded(dwelling, storey, (inner, near, outer, far), rng)

    if rng.random() < FREEHAND:
        rooms = [_wobbled(room, rng) for room in rooms]
    if rng.random() < 0.5:
        rooms = [room._replace(x=brief.width - room.x - room.width) for room in rooms]
    return _handed_in(rooms, rng)


def _banded(dwelling: Dwelling, storey: int, plot: Box, rng: random.Random) -> list[Room]:
    """`plot` runs from the spine outwards. Bands lie along its longer side; the entry is at the spine."""
    entry, living, kitchen, bath, *bedrooms = _unplaced(dwelling, storey)
    bands = [rng.sample([entry, living, kitchen], 3), rng.sample([bath, *bedrooms], len(bedrooms) + 1)]
    inner, near, outer, far = plot
    across = abs(outer - inner) > far - near
    if across:
        bands[0].sort(key=lambda room: room is not entry)
    spans = ((near, far), (inner, outer)) if across else ((inner, outer), (near, far))
    areas = [[USUAL_AREA[room.type] for room in band] for band in bands]
    rooms = []
    for band, shares, strip in zip(bands, areas, _divide(*spans[0], list(map(sum, areas))), strict=True):
        for room, part in zip(band, _divide(*spans[1], shares), strict=True):
            xs, ys = (part, strip) if across else (strip, part)
            rooms.append(room.at((min(xs), ys[0], max(xs), ys[1])))
    return rooms


def _divide(start: float, end: float, shares: Sequence[float]) -> list[tuple[float, float]]:
    edges = [start + (end - start) * sum(shares[:n]) / (sum(shares) or 1) for n in range(len(shares) + 1)]
    return list(zip(edges, edges[1:], strict=False))


def _wobbled(room: Room, rng: random.Random) -> Room:
    x0, y0, x1, y1 = (wall + rng.gauss(0, WOBBLE) for wall in room.box)
    return room.at((x0, y0, max(x1, x0 + 0.3), max(y1, y0 + 0.3)))


def _unplaced(dwelling: Dwelling, storey: int) -> list[Room]:
    names = [f"{kind}{n - 3}" if kind == "bedroom" else kind for n, kind in enumerate(dwelling.room_types)]
    return [
        Room(f"{dwelling.id}-{name}", dwelling.id, kind, storey, 0, 0, 1, 1)
        for name, kind in zip(names, dwelling.room_types, strict=True)
    ]


def _common(storey: int) -> Room:
    return Room(f"common-{storey}", None, "common", storey, 0, 0, 1, 1)


def _handed_in(rooms: Sequence[Room], rng: random.Random) -> list[Room]:
    return [room.at([round(wall, 2) for wall in room.box]) for room in rooms if rng.random() >= FORGOTTEN]


GENERATORS = {"parti": heuristic_parti, "sketch": random_sketch}
