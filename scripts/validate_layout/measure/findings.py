"""Applies the rules to the evidence, and makes one finding of all that point at one place."""

from dataclasses import dataclass, replace

import numpy as np

from validate_layout.common.boxes import Box, area, box_around, same_place, shared_area, union
from validate_layout.measure.evidence.gather import Evidence
from validate_layout.measure.rules import RULES, Rule
from validate_layout.measure.score import joint_severity
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.verdict import measured_words as words
from validate_layout.verdict.measured_words import Hit

WEAKEST = 0.05
MOST_HITS_A_RULE = 25
# A pane and its whole window both fit a rule. A larger outline this nearly as good gives the box.
NEARLY = 0.6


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
            findings.append(words.finding_for(first.lead, first.box, first.severity))
            continue
        places = [other for other in places if other is not twin]
        old, new = (twin, first) if first.lead.in_render else (first, twin)
        # Two findings, since a box round both places would point at the wall between them.
        findings += words.moved_opening(old.box, new.box, first.severity)
    return sorted(findings, key=lambda finding: -finding.severity)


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
        and all(place.lead.rule in words.OPENINGS and place.severity >= DOUBTFUL for place in (one, other))
        and (one.lead.rule == "door") == (other.lead.rule == "door")
        and shared > 0.6 * max(bottom - top, other_bottom - other_top)
    )
