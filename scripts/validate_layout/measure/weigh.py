"""From evidence to a measurement."""

from validate_layout.common.boxes import same_place
from validate_layout.measure.align.fit import Alignment
from validate_layout.measure.evidence.gather import Evidence
from validate_layout.measure.evidence.overall import Overall
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.findings import rule_hits, strongest_of_each_rule, structure_findings
from validate_layout.measure.rules import RULES, Rule
from validate_layout.measure.score import overall_severity, score_of
from validate_layout.model.finding import NOTED, Finding
from validate_layout.model.measurement import Framing, Measurement, verdict_of, worst_first

LEAST_VISIBLE = 0.6
# Pixels of long, high lines: less than one corner with its two ceiling lines.
LEAST_STRUCTURE = 200
CANNOT_TELL = 0.6  # a severity that holds a render at REVIEW
FAINT = 0.1
PLAINLY_MOVED = 150  # pixels of a piece's outline
MOST_FINDINGS = 6


def weigh(
    evidence: Evidence,
    fit: Alignment,
    framing: Framing,
    *,
    keep_furniture: bool,
    rules: dict[str, Rule] = RULES,
) -> Measurement:
    found = evidence.overall
    if found.reference_structure < LEAST_STRUCTURE:
        unjudged = Finding("too_little_structure", severity=CANNOT_TELL, side="reference")
        if framing.visible_share >= LEAST_VISIBLE:
            return Measurement(score_of([CANNOT_TELL]), framing, (unjudged,), fit.homography, fit.drift)

    hits = rule_hits(evidence, rules)
    general = overall_severity(found)
    limits = _limits(found, framing)
    furniture = [
        Finding(
            "furniture_moved",
            piece.box,
            0.95 * ramp(piece.outline, 20, PLAINLY_MOVED) if keep_furniture else NOTED,
            change="moved" if piece.across else "changed",
            shift=(piece.across, 0.0) if piece.across else None,
        )
        for piece in evidence.furniture
        if keep_furniture or piece.outline >= PLAINLY_MOVED
    ]
    # A loose fit and many unmatched lines are one doubt, not two.
    vague = max([general, *(finding.severity for finding in limits)])
    moved = max((finding.severity for finding in furniture if keep_furniture), default=0.0)
    score = score_of([vague, moved, *strongest_of_each_rule(hits)])
    structure = _with_patches(structure_findings(hits), found, general)
    # Where a render does not pass, someone will look, and faint leads help them.
    least = NOTED if verdict_of(score) == "PASS" else FAINT
    shown = [
        finding
        for rank, finding in enumerate(structure)
        if finding.severity >= (least if rank < 3 else NOTED)
    ]
    return Measurement(
        score, framing, worst_first([*limits, *shown[:MOST_FINDINGS], *furniture]), fit.homography, fit.drift
    )


def _limits(found: Overall, framing: Framing) -> list[Finding]:
    """What keeps the pictures as a whole from being compared."""
    limits = []
    if framing.visible_share < LEAST_VISIBLE:
        limits.append(Finding("out_of_view", severity=CANNOT_TELL, share=1 - framing.visible_share))
    elif found.structure < LEAST_STRUCTURE:
        limits.append(Finding("too_little_structure", severity=CANNOT_TELL, side="render"))
    return limits


def _with_patches(findings: list[Finding], found: Overall, severity: float) -> list[Finding]:
    """The general doubt points at the places where most unmatched uprights gather."""
    findings = list(findings)
    for patch in sorted(found.patches, key=lambda patch: -patch.length):
        share = patch.length / max(other.length for other in found.patches)
        finding = Finding(
            "lines_differ", patch.box, severity * share, side="render" if patch.in_render else "reference"
        )
        if not any(
            same_place(finding.box, other.box) and other.severity >= finding.severity / 2
            for other in findings
        ):
            findings.append(finding)
    if not findings and severity >= NOTED:
        findings.append(Finding("lines_differ", severity=severity))
    return sorted(findings, key=lambda finding: -finding.severity)
