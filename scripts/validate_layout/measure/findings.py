"""Applies the rules to the evidence, and makes one finding of all that point at one place."""

from dataclasses import dataclass, replace

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import Box, area, box_around, centre, same_place, shared_area, union
from validate_layout.measure.evidence.gather import Evidence
from validate_layout.measure.rules import RULES, Rule
from validate_layout.measure.score import joint_severity
from validate_layout.model.finding import DOUBTFUL, Finding, Shape

WEAKEST = 0.05
MOST_HITS_A_RULE = 25
# A pane and its whole window both fit a rule. A larger outline this nearly as good gives the box.
NEARLY = 0.6
# By rule.
OPENINGS: dict[str, Shape] = {
    "window": "bright_opening",
    "walled_up": "bright_opening",
    "door": "tall_outline",
    "frame": "frame",
}
LINES: dict[str, Shape] = {"ceiling": "ceiling_line", "corner": "wall_edge"}


@dataclass(frozen=True)
class Hit:
    """One suspect that a rule holds for. Shapes are in fractions of the reference."""

    rule: str
    strength: float
    in_render: bool
    shape: Floats
    counterpart: Floats

    @property
    def is_line(self) -> bool:
        return self.rule in LINES


@dataclass
class _Place:
    lead: Hit  # gives the words
    box: Box
    strengths: dict[str, float]

    @property
    def severity(self) -> float:
        return joint_severity(self.strengths.values())


def rule_hits(evidence: Evidence, rules: dict[str, Rule] = RULES) -> list[Hit]:
    """Strongest first."""
    hits = []
    for name, rule in rules.items():
        suspects = evidence.suspects[rule.family]
        strength = rule.strength(suspects.cues)
        for row in np.argsort(-strength, kind="stable")[:MOST_HITS_A_RULE]:
            if strength[row] >= WEAKEST:
                shape, counterpart = (
                    s[row] / evidence.size for s in (suspects.shapes, suspects.counterparts)
                )
                hits.append(
                    Hit(name, float(strength[row]), bool(suspects.in_render[row]), shape, counterpart)
                )
    return sorted(hits, key=lambda hit: -hit.strength)


def strongest_of_each_rule(hits: list[Hit]) -> list[float]:
    """Many outlines of one thing are not many faults, so each rule speaks once."""
    return list({hit.rule: hit.strength for hit in reversed(hits)}.values())


def structure_findings(hits: list[Hit]) -> list[Finding]:
    places = _places(hits)
    findings = []
    while places:
        first = places.pop(0)
        twin = next((other for other in places if _one_opening_moved(first, other)), None)
        if twin is None:
            findings.append(finding_for(first.lead, first.box, first.severity))
            continue
        places = [other for other in places if other is not twin]
        old, new = (twin, first) if first.lead.in_render else (first, twin)
        # Two findings, since a box round both places would point at the wall between them.
        findings += _moved_opening(old.box, new.box, first.severity)
    return sorted(findings, key=lambda finding: -finding.severity)


def finding_for(hit: Hit, box: Box, severity: float) -> Finding:
    before, after = (hit.counterpart, hit.shape) if hit.in_render else (hit.shape, hit.counterpart)
    if hit.rule == "resized":
        wider, taller = (np.ptp(after, axis=0) / np.ptp(before, axis=0)).tolist()
        return Finding(
            "structure_moved", box, severity, change="resized", shape="opening", growth=(wider, taller)
        )
    shape = (OPENINGS | LINES)[hit.rule]
    if hit.is_line and not np.array_equal(before, after):
        return Finding(
            "structure_moved", box, severity, change="moved", shape=shape, shift=_slid(before, after)
        )
    if hit.in_render:
        return Finding("structure_added", box, severity, change="added", shape=shape)
    return Finding("structure_lost", box, severity, change="removed", shape=shape)


def _slid(before: Floats, after: Floats) -> tuple[float, float]:
    """Straight across or straight up, since a line can slide along itself unseen."""
    run = before[1] - before[0]
    along = int(np.abs(run).argmax())
    offset = after.mean(axis=0) - before[0]
    across, down = (offset - run * offset[along] / run[along]).tolist()
    return across, down


def _moved_opening(old: Box, new: Box, severity: float) -> list[Finding]:
    across, down = np.subtract(centre(new), centre(old)).tolist()
    return [
        Finding("structure_moved", old, severity, change="moved", shape="opening", shift=(across, down)),
        Finding("structure_added", new, severity, change="added", shape="opening"),
    ]


def _places(hits: list[Hit]) -> list[_Place]:
    places: list[_Place] = []
    for hit in hits:
        box = box_around(np.concatenate([hit.shape, hit.counterpart]), 0.06 if hit.is_line else 0.04)
        home = next((place for place in places if _belongs(hit, box, place)), None)
        if home is None:
            places.append(_Place(hit, box, {hit.rule: hit.strength}))
            continue
        home.strengths.setdefault(hit.rule, hit.strength)
        if hit.strength < NEARLY * home.lead.strength or hit.is_line:
            continue
        if area(union(home.box, box)) < 4 * area(box_around(home.lead.shape)):
            home.box = union(home.box, box)
        if home.lead.rule == "frame":  # every other rule says more
            home.lead = replace(hit, strength=home.lead.strength)
    return sorted(places, key=lambda place: -place.severity)


def _belongs(hit: Hit, box: Box, place: _Place) -> bool:
    if hit.is_line:  # the jamb of a lost door is no second finding
        return shared_area(box, place.box) > 0.4 * area(box)
    return not place.lead.is_line and same_place(box, place.box)


def _one_opening_moved(one: _Place, other: _Place) -> bool:
    """One lost and one added, of a height and at a height."""
    (_, top, _, bottom), (_, other_top, _, other_bottom) = one.box, other.box
    shared = min(bottom, other_bottom) - max(top, other_top)
    return (
        one.lead.in_render != other.lead.in_render
        and all(place.lead.rule in OPENINGS and place.severity >= DOUBTFUL for place in (one, other))
        and (one.lead.rule == "door") == (other.lead.rule == "door")
        and shared > 0.6 * max(bottom - top, other_bottom - other_top)
    )
