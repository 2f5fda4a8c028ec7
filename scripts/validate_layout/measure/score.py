"""The score that the doubts leave, and which of them are worth telling."""

from collections.abc import Sequence

from validate_layout.common.boxes import WHOLE_PICTURE, same_place
from validate_layout.model.finding import DOUBTFUL, NOTED, Finding
from validate_layout.model.measurement import PASS_ABOVE, worst_first

# These say where too little was seen to be the same, and not what changed.
VAGUE = ("lines_differ", "unexplained_change")
FAINT = 0.1
MOST_FINDINGS, MOST_LEADS = 6, 3


def score_of(findings: Sequence[Finding], *, keep_furniture: bool = False) -> float:
    """The worst doubt decides. Every restyle raises a few slight ones, and together they prove nothing."""
    uncounted = ("hidden",) if keep_furniture else ("hidden", "furniture_moved")
    return (
        1 - max((finding.severity for finding in findings if finding.kind not in uncounted), default=0.0) ** 2
    )


def worth_telling(findings: Sequence[Finding], score: float) -> tuple[Finding, ...]:
    """Worst first, and each place once."""
    # Where a render does not pass and no place is to blame, faint leads help whoever looks next.
    is_placed = any(f.severity >= DOUBTFUL and f.kind != "lines_differ" for f in findings)
    leads = 0 if score > PASS_ABOVE or is_placed else MOST_LEADS
    told: list[Finding] = []
    # A finding that says what changed stands for the vaguer ones at its place, unless they are much graver.
    for finding in sorted(findings, key=lambda f: -f.severity * (0.7 if f.kind in VAGUE else 1)):
        least = DOUBTFUL if finding.box == WHOLE_PICTURE else FAINT if len(told) < leads else NOTED
        if finding.severity >= least and not any(_repeats(finding, other) for other in told):
            told.append(finding)
    return worst_first(told)[:MOST_FINDINGS]


def _repeats(finding: Finding, told: Finding) -> bool:
    if WHOLE_PICTURE in (finding.box, told.box) or finding.severity >= DOUBTFUL > told.severity:
        return False
    return same_place(finding.box, told.box)
