"""One score from all the doubts, and which of them are worth telling."""

from collections.abc import Sequence

import numpy as np

from validate_layout.common.boxes import WHOLE_PICTURE, same_place
from validate_layout.model.finding import DAMNING, DOUBTFUL, NOTED, Finding, joint_severity
from validate_layout.model.measurement import FAIL_BELOW, PASS_ABOVE, worst_first

# These all say that too little was seen to be the same, so they are one doubt.
VAGUE = (
    "lines_differ",
    "unexplained_change",
    "too_little_structure",
    "out_of_view",
    "no_match",
    "camera_moved",
)
LOWEST_REVIEW = FAIL_BELOW + 0.01
FAINT = 0.1
MOST_FINDINGS, MOST_LEADS = 6, 3


def score_of(findings: Sequence[Finding], *, keep_furniture: bool = False) -> float:
    """Each kind of doubt counts once, by its worst. Doubts that only add up never fail a render."""
    worst: dict[str, float] = {}
    for finding in findings:
        if finding.kind != "hidden" and (keep_furniture or finding.kind != "furniture_moved"):
            kind = VAGUE[0] if finding.kind in VAGUE else finding.kind
            worst[kind] = max(worst.get(kind, 0.0), finding.severity)
    score = 1 - joint_severity(worst.values()) ** 2
    if max(worst.values(), default=0.0) >= DAMNING:
        return score
    return float(np.interp(score, (0, PASS_ABOVE, 1), (LOWEST_REVIEW, PASS_ABOVE, 1)))


def worth_telling(findings: Sequence[Finding], score: float) -> tuple[Finding, ...]:
    """Worst first, and each place once. Where a render does not pass, faint leads help whoever looks next."""
    told: list[Finding] = []
    # A finding that says what changed stands for the vaguer ones at its place, unless they are much graver.
    for finding in sorted(findings, key=lambda f: -f.severity * (0.6 if f.kind in VAGUE else 1)):
        least = FAINT if score <= PASS_ABOVE and len(told) < MOST_LEADS else NOTED
        if finding.severity >= least and not any(_repeats(finding, other) for other in told):
            told.append(finding)
    return worst_first(told)[:MOST_FINDINGS]


def _repeats(finding: Finding, other: Finding) -> bool:
    if WHOLE_PICTURE in (finding.box, other.box) or "furniture_moved" in (finding.kind, other.kind):
        return False
    is_moved_pair = {finding.kind, other.kind} == {
        "structure_moved",
        "structure_added",
    } and finding.severity == other.severity
    bars_alone = finding.severity >= DOUBTFUL > other.severity
    return same_place(finding.box, other.box) and not (is_moved_pair or bars_alone)
