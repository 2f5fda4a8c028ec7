"""Measuring's own opinion of a pair, under a question. It is derived each time, and needs no NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from validate_layout.common.boxes import WHOLE_PICTURE, same_place
from validate_layout.model.finding import DAMNING, DOUBTFUL, NOTED, Finding
from validate_layout.model.measurement import (
    FAIL_BELOW,
    NOT_A_RENDER,
    PASS_ABOVE,
    Measurement,
    Verdict,
    verdict_of,
    worst_first,
)
from validate_layout.model.region import Region
from validate_layout.model.survey import CELLS, FULL, WALLS_END
from validate_layout.verdict.measured_words import sentence
from validate_layout.verdict.surveyed import Judged, surveyed_doubts

# These say where too little was seen to be the same, and not what changed.
VAGUE = ("lines_differ", "unexplained_change")
UNSCORED = ("hidden", "several_frames")
FAINT = 0.1
MOST_FINDINGS, MOST_LEADS, MOST_NOTES = 6, 3, 2
# What is left of a vague doubt where depth shows the same walls. A flush door may still be its cause.
SETTLED = 0.5


@dataclass(frozen=True)
class Opinion:
    score: float  # 0 to 1: how likely it is that the room was kept
    verdict: Verdict
    findings: tuple[Finding, ...]  # those worth telling, worst first, with their text
    verified_share: float | None  # of the walls and the ceiling, seen to be the same


def measured_opinion(measurement: Measurement, ignored: Region, *, keep_furniture: bool) -> Opinion:
    # A hole in the photo is where an editor was to paint, so it excuses no patch that was left unfilled.
    allowed, ignored = ignored, ignored | Region.of_boxes(measurement.holes)
    findings, verified_share = list(measurement.findings), None
    if measurement.survey:
        judged = Judged.of(measurement.survey, measurement.reference_content, ignored)
        findings += [_settled(f) if measurement.same_walls else f for f in surveyed_doubts(judged)]
        all_walls = FULL * CELLS**2 * sum(WALLS_END) / 2
        verified_share = round(min(judged.total(judged.survey.verified) / all_walls, 1.0), 3)
    findings = [
        f
        for f in findings
        if f.box == WHOLE_PICTURE or not (allowed if f.kind in NOT_A_RENDER else ignored).holds(f.box)
    ]
    notes = []
    if not keep_furniture:
        moves = [f for f in findings if f.kind == "furniture_moved"]
        notes = [replace(f, severity=NOTED) for f in moves if f.severity >= DAMNING][:MOST_NOTES]
        findings = [f for f in findings if f not in moves]
    # The worst doubt decides. Every restyle raises a few slight ones, and together they prove nothing.
    score = 1 - max((f.severity for f in findings if f.kind not in UNSCORED), default=0.0) ** 2
    bars = [f for f in findings if f.kind in NOT_A_RENDER]
    told = worst_first([*bars, *_worth_telling([f for f in findings if f not in bars] + notes, score)])
    worded = tuple(replace(f, severity=round(f.severity, 4), text=sentence(f)) for f in told)
    return Opinion(round(score, 4), verdict_of(score), worded, verified_share)


def verified_map(measurement: Measurement, ignored: Region) -> list[list[float | None]] | None:
    """Rows of cells over the whole photo: 1 where it was seen to be the same, None where not compared."""
    if not measurement.survey:
        return None
    ignored |= Region.of_boxes(measurement.holes)
    judged = Judged.of(measurement.survey, measurement.reference_content, ignored)
    centres = [(cell + 0.5) / CELLS for cell in range(CELLS)]
    return [[judged.verified_at(x, y) for x in centres] for y in centres]


def _settled(finding: Finding) -> Finding:
    return (
        replace(finding, severity=finding.severity * SETTLED) if finding.kind == "lines_differ" else finding
    )


def _worth_telling(findings: Sequence[Finding], score: float) -> tuple[Finding, ...]:
    """Worst first, and each place once."""
    # Where a render does not pass and no place is to blame, faint leads help whoever looks next.
    is_placed = any(f.severity >= DOUBTFUL and f.kind != "lines_differ" for f in findings)
    leads = MOST_LEADS if FAIL_BELOW < score <= PASS_ABOVE and not is_placed else 0
    if score <= FAIL_BELOW:  # the plain fault is then the likely cause of this doubt, wherever its box lies
        findings = [f for f in findings if f.kind != "lines_differ"]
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
