"""Repairs one proposal."""

from collections.abc import Sequence
from dataclasses import dataclass

from validate_layout.extras.plans.check import Violation, check, penalty
from validate_layout.extras.plans.model import Brief, Room

BUDGET = 300
MODES = ("light", "full")


@dataclass(frozen=True)
class Repair:
    rooms: list[Room]
    violations: list[Violation]
    evaluations: int
    topological_edits: int


def repair(brief: Brief, proposal: Sequence[Room], mode: str = "full") -> Repair:
    """The proposal's rooms keep their order; added ones follow."""
    if not (faults := check(brief, proposal)):
        return Repair(list(proposal), [], evaluations=1, topological_edits=0)
    from validate_layout.extras.plans.repair.search import (
        search,  # SciPy takes longer to load than a check to run
    )

    # Ties would otherwise fall by the order of the file and to the left.
    ordered = sorted(proposal)
    mirror = _leans_right(brief, ordered)
    # The proposal's check above and the answer's below are evaluations too.
    best, used = search(brief, _facing(brief, ordered, mirror), mode == "full", BUDGET - 2)
    if best.penalty > penalty(faults):
        return Repair(list(proposal), faults, used + 1, topological_edits=0)
    place = {room.id: index for index, room in enumerate(proposal)}
    rooms = sorted(_facing(brief, best.rooms, mirror), key=lambda room: place.get(room.id, len(place)))
    return Repair(rooms, check(brief, rooms), used + 2, best.layout.edits)


def _leans_right(brief: Brief, rooms: Sequence[Room]) -> bool:
    offsets = (round(room.centre[0] - brief.width / 2, 6) for room in rooms)
    return next((offset > 0 for offset in offsets if offset), False)


def _facing(brief: Brief, rooms: Sequence[Room], mirror: bool) -> list[Room]:
    boxes = (room.box for room in rooms)
    if mirror:
        boxes = ((brief.width - x1, y0, brief.width - x0, y1) for x0, y0, x1, y1 in boxes)
    return [room.at(box) for room, box in zip(rooms, boxes, strict=True)]
