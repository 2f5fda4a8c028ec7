"""Applies the rules to the outlines, and makes one finding of all that point at one place."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.boxes import Box, area, box_around, centre, same_place, union
from validate_layout.measure.evidence.openings import Suspects
from validate_layout.measure.evidence.rules import RULES, Rule
from validate_layout.model.finding import DOUBTFUL, Finding, Shape, joint_severity

WEAKEST = 0.05
# A pane and its whole window both fit a rule. A larger outline this nearly as good gives the box.
NEARLY = 0.6


@dataclass
class _Place:
    strength: float  # of its best outline
    shape: Shape
    in_render: bool
    box: Box
    by_rule: dict[str, float]

    @property
    def severity(self) -> float:
        return joint_severity(self.by_rule.values())


def changed_openings(suspects: Suspects, rules: dict[str, Rule] = RULES) -> list[Finding]:
    places = _places(suspects, rules)
    findings = []
    while places:
        first = places.pop(0)
        twin = next((other for other in places if _one_opening_moved(first, other)), None)
        if twin is None:
            findings.append(_finding(first, first.severity))
            continue
        places = [other for other in places if other is not twin]
        old, new = (twin, first) if first.in_render else (first, twin)
        across, down = np.subtract(centre(new.box), centre(old.box)).tolist()
        # Two findings, since a box round both places would point at the wall between them.
        moved = Finding(
            "structure_moved", old.box, first.severity, change="moved", shape=old.shape, shift=(across, down)
        )
        findings += [moved, _finding(new, first.severity)]
    return findings


def _finding(place: _Place, severity: float) -> Finding:
    if place.in_render:
        return Finding("structure_added", place.box, severity, change="added", shape=place.shape)
    return Finding("structure_lost", place.box, severity, change="removed", shape=place.shape)


def _places(suspects: Suspects, rules: dict[str, Rule]) -> list[_Place]:
    """Worst first. Many outlines of one thing are not many faults, so at one place each rule speaks once."""
    hits = []
    for name, rule in rules.items():
        strengths = rule.strength(suspects.cues)
        hits += [(float(strengths[row]), name, row) for row in np.flatnonzero(strengths >= WEAKEST)]
    places: list[_Place] = []
    for strength, name, row in sorted(hits, reverse=True):
        box, shape = box_around(suspects.outlines[row]), rules[name].shape
        home = next((place for place in places if same_place(box, place.box)), None)
        if home is None:
            places.append(_Place(strength, shape, bool(suspects.in_render[row]), box, {name: strength}))
            continue
        home.by_rule.setdefault(name, strength)
        if strength >= NEARLY * home.strength and area(union(home.box, box)) < 3 * area(home.box):
            home.box = union(home.box, box)
    return sorted(places, key=lambda place: -place.severity)


def _one_opening_moved(one: _Place, other: _Place) -> bool:
    """One lost and one added, of a height and at a height."""
    (_, top, _, bottom), (_, other_top, _, other_bottom) = one.box, other.box
    shared = min(bottom, other_bottom) - max(top, other_top)
    return (
        one.in_render != other.in_render
        and min(one.severity, other.severity) >= DOUBTFUL
        and (one.shape == "tall_outline") == (other.shape == "tall_outline")
        and shared > 0.6 * max(bottom - top, other_bottom - other_top)
    )
