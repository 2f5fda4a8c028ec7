"""How far a repaired plan is from its proposal, over the rooms that both have."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from validate_layout.extras.plans.geometry import near_pairs, shared_area
from validate_layout.extras.plans.model import Room


@dataclass(frozen=True)
class Distance:
    """Displacement and IoU are None when no room is in both plans."""

    displacement: float | None
    iou: float | None
    adjacency_edit_distance: float


def distance(proposal: Sequence[Room], repaired: Sequence[Room]) -> Distance:
    by_id = {room.id: room for room in repaired}
    before = [room for room in proposal if room.id in by_id]
    after = [by_id[room.id] for room in before]
    if not before:
        return Distance(None, None, 0.0)
    meant = {pair[:2] for pair in near_pairs(before) if pair.facing}
    built = {pair[:2] for pair in near_pairs(after) if pair.door_capable}
    return Distance(
        displacement=fmean(math.dist(a.centre, b.centre) for a, b in zip(before, after, strict=True)),
        iou=fmean(map(_iou, before, after)),
        adjacency_edit_distance=1 - len(meant & built) / len(meant | built) if meant | built else 0.0,
    )


def _iou(a: Room, b: Room) -> float:
    shared = shared_area(a.box, b.box) if a.storey == b.storey else 0.0
    return shared / (a.area + b.area - shared)
