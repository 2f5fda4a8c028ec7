"""The hard constraints. Nothing here knows how a plan is repaired."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from validate_layout.extras.plans.access import Access
from validate_layout.extras.plans.geometry import covered_area, near_pairs, outward
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import EPSILON, MAX_OVERLAP, ROOM_TYPES, WALL_GAP, Brief, Room

SETBACK_NAMES = ("left", "front", "right", "rear")


@dataclass(frozen=True)
class Violation:
    category: str
    rooms: tuple[str, ...]
    text: str
    amount: float = 1  # by how much it misses, in `unit`
    unit: str = "room"
    limit: float | None = None

    @property
    def penalty(self) -> float:
        return 1 + self.amount / self.limit if self.limit else 1


def penalty(violations: Sequence[Violation]) -> float:
    return sum(violation.penalty for violation in violations)


def check(brief: Brief, rooms: Sequence[Room]) -> list[Violation]:
    """Every broken constraint. A plan with none is feasible."""
    pairs = list(near_pairs(rooms, WALL_GAP))
    found = [_missing(dwelling, kind, storey) for dwelling, kind, storey in missing_rooms(brief, rooms)]
    for pair in pairs:
        if (area := pair.overlap) > MAX_OVERLAP + EPSILON:
            a, b = rooms[pair.first].id, rooms[pair.second].id
            text = f"{a} and {b} overlap by {_telling(area, MAX_OVERLAP)} m²."
            found.append(Violation("overlap", (a, b), text, area - MAX_OVERLAP, "m2", MAX_OVERLAP))
    for room in rooms:
        found += _outside(brief, room)
        found += _misshapen(room)
    found += _open_space(brief, rooms)

    access = Access(rooms, pairs)
    for index in access.entries_without_route(OpenGround(brief, [r.box for r in rooms if r.storey == 0])):
        name = rooms[index].id
        found.append(Violation("no_street_access", (name,), f"{name} has no route to the street."))
    for index in access.unreachable_rooms():
        name = rooms[index].id
        found.append(
            Violation("unreachable_room", (name,), f"No chain of doors leads to {name} from its entry.")
        )
    return found


def missing_rooms(brief: Brief, rooms: Sequence[Room]) -> Iterator[tuple[str | None, str, int | None]]:
    """Dwelling, type and, for a common room, storey."""
    for dwelling in brief.dwellings:
        present = Counter(room.type for room in rooms if room.dwelling == dwelling.id)
        for kind in (Counter(dwelling.room_types) - present).elements():
            yield dwelling.id, kind, None
    if brief.storeys > 1:
        served = {room.storey for room in rooms if room.type == "common"}
        yield from ((None, "common", storey) for storey in range(brief.storeys) if storey not in served)


def _missing(dwelling: str | None, kind: str, storey: int | None) -> Violation:
    owner = f"Storey {storey}" if dwelling is None else f"Dwelling {dwelling}"
    name = f"common-{storey}" if dwelling is None else f"{dwelling}-{kind}"
    return Violation("missing_rooms", (name,), f"{owner} lacks a room of type {kind}.")


def _outside(brief: Brief, room: Room) -> Iterator[Violation]:
    box, envelope = room.box, brief.envelope
    beyond, side = max((outward(side) * (box[side] - envelope[side]), side) for side in range(4))
    if not 0 <= room.storey < brief.storeys:
        text = f"{room.id} is on storey {room.storey}, which the brief lacks."
        yield Violation("outside_lot", (room.id,), text)
    elif beyond > EPSILON:
        text = f"{room.id} crosses the {SETBACK_NAMES[side]} setback line by {_telling(beyond, 0)} m."
        yield Violation("outside_lot", (room.id,), text, beyond, "m")


def _misshapen(room: Room) -> Iterator[Violation]:
    min_area, min_side, max_ratio = ROOM_TYPES[room.type]
    if room.area < min_area - EPSILON:
        text = f"{room.id} has {_telling(room.area, min_area)} m² and needs {min_area:g} m²."
        yield Violation("insufficient_area", (room.id,), text, min_area - room.area, "m2", min_area)

    short, long = sorted((room.width, room.depth))
    faults = []
    if short < min_side - EPSILON:
        text = f"{room.id} is {_telling(short, min_side)} m across and needs {min_side:g} m."
        faults.append(Violation("bad_proportion", (room.id,), text, min_side - short, "m", min_side))
    if (ratio := long / short) > max_ratio + EPSILON:
        text = f"{room.id} is {_telling(ratio, max_ratio)} times as long as wide; the most is {max_ratio:g}."
        faults.append(Violation("bad_proportion", (room.id,), text, ratio - max_ratio, "ratio", max_ratio))
    if faults:
        yield max(faults, key=lambda fault: fault.penalty)


def _open_space(brief: Brief, rooms: Sequence[Room]) -> Iterator[Violation]:
    footprint = covered_area(room.box for room in rooms)
    share, needed = 1 - footprint / (brief.width * brief.depth), brief.min_open_space
    if share < needed - EPSILON:
        excess = footprint - brief.max_footprint
        text = f"Open space is {_telling(100 * share, 100 * needed)}% and must be {100 * needed:g}%"
        text += f": the footprint is {_telling(excess, 0)} m² too large."
        yield Violation("open_space_failure", (), text, needed - share, "share", needed)


def _telling(value: float, limit: float) -> str:
    """Two decimals, or as many as it takes to tell the value from its limit."""
    decimals = next((n for n in range(2, 7) if round(value, n) != round(limit, n)), 7)
    return f"{value:.{decimals}f}"
