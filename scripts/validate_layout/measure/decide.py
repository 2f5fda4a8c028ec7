"""From evidence to a measurement."""

from collections.abc import Iterable

from msgspec import structs

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import WHOLE_PICTURE, same_place
from validate_layout.measure.align.fit import Alignment
from validate_layout.measure.evidence.gather import Evidence
from validate_layout.measure.evidence.overall import Overall
from validate_layout.measure.evidence.ramp import ramp
from validate_layout.measure.findings import rule_hits, strongest_of_each_rule, structure_findings
from validate_layout.measure.framing import mismatch
from validate_layout.measure.rules import RULES, Rule
from validate_layout.measure.score import FAIL_BELOW, overall_severity, score_of, verdict_of
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.verdict import measured_words as words
from validate_layout.verdict.advice import advise

LEAST_VISIBLE = 0.6
# Pixels of long, high lines: less than one corner with its two ceiling lines.
LEAST_STRUCTURE = 200
CANNOT_TELL = 0.6  # a severity that holds a render at REVIEW
NOTED = 0.3  # a severity that is worth a line and decides nothing
FAINT = 0.1
PLAINLY_MOVED = 150  # pixels of a piece's outline
MOST_FINDINGS = 6


def decide(
    evidence: Evidence,
    fit: Alignment,
    framing: Framing,
    *,
    keep_furniture: bool,
    rules: dict[str, Rule] = RULES,
) -> Measurement:
    found = evidence.overall
    if found.reference_structure < LEAST_STRUCTURE:
        text = "The reference shows too few straight edges of the room to judge a render by."
        unjudged = Finding("too_little_structure", WHOLE_PICTURE, CANNOT_TELL, text)
        framing = structs.replace(framing, kind="unknown") if mismatch(fit) >= DOUBTFUL else framing
        if framing.visible_share >= LEAST_VISIBLE:
            return concluded(score_of([CANNOT_TELL]), framing, [unjudged], fit.homography)

    hits = rule_hits(evidence, rules)
    general = overall_severity(found)
    limits = _limits(found, fit, framing)
    furniture = [
        words.furniture_finding(
            piece, 0.95 * ramp(piece.outline, 20, PLAINLY_MOVED) if keep_furniture else NOTED
        )
        for piece in evidence.furniture
        if keep_furniture or piece.outline >= PLAINLY_MOVED
    ]
    # A loose fit and many unmatched lines are one doubt, not two.
    vague = max([general, *(finding.severity for finding in limits)])
    moved = max((finding.severity for finding in furniture if keep_furniture), default=0.0)
    score = score_of([vague, moved, *strongest_of_each_rule(hits)])
    structure = _with_patches(structure_findings(hits), found, general)
    if framing.kind in ("moved", "unknown"):
        # Out of line, everything seems to have moved: no one place is worse than the misfit itself.
        cap = max(finding.severity for finding in limits)
        structure = [
            structs.replace(finding, severity=finding.severity * min(cap, 0.8)) for finding in structure[:3]
        ]
        furniture = []
    if framing.kind == "moved":
        score = FAIL_BELOW + 0.01 + score / 2
    # Where a render does not pass, someone will look, and faint leads help them.
    least = NOTED if verdict_of(score) == "PASS" else FAINT
    shown = [
        finding
        for rank, finding in enumerate(structure)
        if finding.severity >= (least if rank < 3 else NOTED)
    ]
    return concluded(score, framing, [*limits, *shown[:MOST_FINDINGS], *furniture], fit.homography)


def concluded(score: float, framing: Framing, findings: Iterable[Finding], homography: Floats) -> Measurement:
    verdict = verdict_of(score)
    ranked = tuple(sorted(findings, key=lambda finding: -finding.severity))
    return Measurement(verdict, score, framing, ranked, *advise(verdict, ranked, framing), homography)


def _limits(found: Overall, fit: Alignment, framing: Framing) -> list[Finding]:
    """What keeps the pictures as a whole from being compared."""
    limits = []
    if framing.kind == "moved":
        text = "The render looks at the room from another viewpoint, so positions can't be compared."
        limits.append(("camera_moved", CANNOT_TELL, text))
    elif framing.kind == "unknown":
        text = "The render fits the reference at no zoom or shift: it is another room or another view."
        limits.append(("no_match", mismatch(fit), text))
    elif mismatch(fit) >= NOTED:
        limits.append(("no_match", mismatch(fit), "The render lines up with the reference only loosely."))
    if framing.kind != "unknown" and framing.visible_share < LEAST_VISIBLE:
        text = f"{1 - framing.visible_share:.0%} of the reference is out of view in the render."
        limits.append(("out_of_view", CANNOT_TELL, text))
    elif found.structure < LEAST_STRUCTURE:
        limits.append(
            ("too_little_structure", CANNOT_TELL, "The render shows too few straight edges of the room.")
        )
    return [Finding(kind, WHOLE_PICTURE, severity, text) for kind, severity, text in limits]


def _with_patches(findings: list[Finding], found: Overall, severity: float) -> list[Finding]:
    """The general doubt points at the places where most unmatched uprights gather."""
    findings = list(findings)
    for patch in sorted(found.patches, key=lambda patch: -patch.length):
        share = patch.length / max(other.length for other in found.patches)
        finding = words.patch_finding(patch, severity * share)
        if not any(
            same_place(finding.box, other.box) and other.severity >= finding.severity / 2
            for other in findings
        ):
            findings.append(finding)
    if not findings and severity >= NOTED:
        findings.append(
            Finding("lines_differ", WHOLE_PICTURE, severity, "Many long lines differ between the pictures.")
        )
    return sorted(findings, key=lambda finding: -finding.severity)
