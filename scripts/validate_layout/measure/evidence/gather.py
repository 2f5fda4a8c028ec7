"""Everything that two aligned pictures show, and the doubts that it raises."""

import math
from dataclasses import dataclass

from validate_layout.measure.evidence.changed_openings import changed_openings
from validate_layout.measure.evidence.furniture import displaced_furniture
from validate_layout.measure.evidence.openings import Suspects, opening_suspects
from validate_layout.measure.evidence.overall import Overall, overall
from validate_layout.measure.evidence.overlay import Overlay
from validate_layout.measure.evidence.rules import OVERALL, RULES, Rule, logistic
from validate_layout.measure.evidence.slides import slid_lines
from validate_layout.measure.evidence.trace import trace_lines
from validate_layout.measure.evidence.unexplained import (
    ChangeMap,
    change_map,
    unexplained_changes,
    worst_unlike,
)
from validate_layout.model.finding import LIKELY, Finding

# Pixels of long, high lines: less than one corner with its two ceiling lines.
LEAST_STRUCTURE = 200
# All lines together can't say what changed, so they are never as sure as one plain fault.
MOST_OVERALL = 0.8


@dataclass(frozen=True)
class Evidence:
    overall: Overall
    changes: ChangeMap
    worst_unlike: float
    suspects: Suspects
    plain: list[Finding]  # those that no fitted number enters

    @property
    def signs(self) -> tuple[float, ...]:
        """What the overall doubt is made of, in the order of its weights."""
        return 1.0, self.overall.lines_kept, math.log(10 + self.overall.new_uprights), self.worst_unlike


def gather(pair: Overlay, *, keep_furniture: bool = False) -> Evidence:
    traced = (
        trace_lines(pair.reference, pair.render, pair.judged),
        trace_lines(pair.render, pair.reference, pair.judged),
    )
    changes = change_map(pair)
    plain = [
        *unexplained_changes(changes),
        *slid_lines(pair, traced),
        *displaced_furniture(*traced, counts=keep_furniture),
    ]
    return Evidence(overall(*traced), changes, worst_unlike(changes), opening_suspects(pair), plain)


def doubts(
    evidence: Evidence, rules: dict[str, Rule] = RULES, weights: tuple[float, ...] = OVERALL
) -> list[Finding]:
    lines = evidence.overall
    if lines.structure[0] < LEAST_STRUCTURE:
        return [Finding("too_little_structure", severity=LIKELY, side="reference")]
    odds = sum(weight * sign for weight, sign in zip(weights, evidence.signs, strict=True))
    vague = Finding("lines_differ", lines.strip, MOST_OVERALL * math.sqrt(logistic(odds)))
    found = [vague, *changed_openings(evidence.suspects, rules), *evidence.plain]
    if lines.structure[1] < LEAST_STRUCTURE:
        found.append(Finding("too_little_structure", severity=LIKELY, side="render"))
    return found
