"""Weighs what two depth maps show together with what the pictures showed."""

from dataclasses import replace

from validate_layout.rooms.align.view import Study
from validate_layout.rooms.evidence.depth.comparison import CERTAIN, NOTED, Comparison, compare
from validate_layout.rooms.evidence.depth.furniture import is_covered, moved_furniture
from validate_layout.rooms.evidence.depth.look import looks
from validate_layout.rooms.evidence.depth.openings import changed_openings
from validate_layout.rooms.evidence.depth.pair import pair_up
from validate_layout.rooms.evidence.depth.planes import moved_planes, shell_agrees
from validate_layout.rooms.model import Box, Finding, Measurement, Verdict
from validate_layout.rooms.read.depth.values import DepthMap
from validate_layout.shared.arrays import Mask

REVIEW_FROM, FAIL_FROM = 0.5, 0.8  # severities
LEAST_VISIBLE = 0.7  # with less of the room in view, depth can fail a render but not pass it
SETTLED_SCORE = 0.7
_STRUCTURE = ("structure_lost", "structure_added", "structure_moved")
_GRAVITY = ("PASS", "REVIEW", "FAIL")

_MORE_CONTROL = "Raise the control strength, or add a depth control, and render again."
_PROMPTS = {
    "opening_closed": "Keep every window, door and opening open, in its place and at its size.",
    "opening_appeared": "Add no windows, doors or openings; keep solid walls solid.",
    "plane_moved": "Keep the walls, the corners and the ceiling height exactly as they are.",
    "furniture_moved": "Keep every piece of furniture where it stands.",
}


def with_depth(
    measurement: Measurement,
    reference_depth: DepthMap,
    render_depth: DepthMap,
    *,
    ignore: Mask | None = None,
    keep_furniture: bool = False,
    studies: tuple[Study, Study] | None = None,
) -> Measurement:
    """`studies` are the reference's and the render's. Without them, depth says nothing about glass."""
    if measurement.framing.kind not in ("same", "reframed"):
        return measurement  # maps of two viewpoints differ whether or not the room does
    pair = pair_up(reference_depth, render_depth, measurement.homography, ignore)
    if pair is None:
        return measurement
    maps = compare(pair, looks(*studies, measurement.homography, pair) if studies else None)
    seen = [_reconsidered(finding, maps) for finding in measurement.findings]
    sensed = [_corroborated(finding, seen) for finding in (*changed_openings(maps), *moved_planes(maps))]
    sensed += moved_furniture(maps, keep_furniture=keep_furniture)
    findings = tuple(sorted(_merged(seen, sensed), key=lambda finding: -finding.severity))

    from_pictures = measurement.verdict
    if measurement.framing.visible_share >= LEAST_VISIBLE and shell_agrees(maps):
        from_pictures = _eased(measurement, seen)
    verdict = max(from_pictures, _verdict_of(sensed), key=_GRAVITY.index)
    weighed = replace(measurement, verdict=verdict, findings=findings)
    if verdict == measurement.verdict:
        return replace(weighed, score=min(measurement.score, _score_of(sensed)))
    if _GRAVITY.index(verdict) < _GRAVITY.index(measurement.verdict):
        score = max(measurement.score, min(SETTLED_SCORE, _score_of(list(findings))))
    else:
        score = min(measurement.score, _score_of(sensed))
    return _advised(replace(weighed, score=score))


def _reconsidered(finding: Finding, maps: Comparison) -> Finding:
    """Nearer means hidden, not removed. Equal depth clears nothing: glass is often read as wall."""
    if finding.kind not in _STRUCTURE or finding.severity < REVIEW_FROM:
        return finding
    hiding = maps.reference if finding.kind == "structure_added" else maps.render
    having = maps.render if hiding is maps.reference else maps.reference
    if is_covered(maps, finding.box, hiding):
        text = f"Something stands in front of this place in the {hiding.name}, so it is hidden, not changed."
        return Finding("hidden", finding.box, NOTED, text)
    # A fireplace or a stair stands out from the wall too, so this clears only a doubt.
    if finding.severity < FAIL_FROM and is_covered(maps, finding.box, having):
        text = f"These lines belong to something that stands in front of the wall in the {having.name}."
        return Finding("hidden", finding.box, NOTED, text)
    return finding


def _corroborated(finding: Finding, seen: list[Finding]) -> Finding:
    """Two independent doubts about one place make a fault."""
    doubts = (other for other in seen if other.kind in _STRUCTURE and other.severity >= REVIEW_FROM)
    if finding.kind.startswith("opening") and any(_same_place(finding.box, other.box) for other in doubts):
        return replace(finding, severity=CERTAIN)
    return finding


def _merged(seen: list[Finding], sensed: list[Finding]) -> list[Finding]:
    """Where both kinds of evidence found the same thing, it is listed once."""
    findings = list(seen)
    for new in sensed:
        kinds = _STRUCTURE if new.kind.startswith("opening") else (new.kind,)
        twin = next(
            (i for i, old in enumerate(seen) if old.kind in kinds and _same_place(new.box, old.box)), None
        )
        if twin is None:
            findings.append(new)
        elif new.severity > findings[twin].severity:
            findings[twin] = new
    return findings


def _same_place(one: Box, other: Box) -> bool:
    def area(box: Box) -> float:
        return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)

    shared = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return area(shared) > 0.5 * min(area(one), area(other))


def _eased(measurement: Measurement, seen: list[Finding]) -> Verdict:
    """The pictures' verdict, once depth has shown the same walls and explained what it can."""
    if measurement.verdict == "FAIL" and tuple(seen) == measurement.findings:
        return "FAIL"
    return min(measurement.verdict, _verdict_of(seen), key=_GRAVITY.index)


def _verdict_of(findings: list[Finding]) -> Verdict:
    worst = max((finding.severity for finding in findings), default=0.0)
    return "FAIL" if worst >= FAIL_FROM else "REVIEW" if worst >= REVIEW_FROM else "PASS"


def _score_of(findings: list[Finding]) -> float:
    return min((1 - finding.severity for finding in findings if finding.severity >= REVIEW_FROM), default=1.0)


def _advised(measurement: Measurement) -> Measurement:
    if measurement.verdict == "PASS":
        advice = "The layout is kept: the depth maps show the same walls and openings."
        return replace(measurement, recommendation=advice, prompt_hint="")
    worst = measurement.findings[0]
    advice = (
        _MORE_CONTROL if measurement.verdict == "FAIL" else "Look at the numbered places before you use it."
    )
    hint = _PROMPTS.get(worst.kind, measurement.prompt_hint)
    return replace(measurement, recommendation=f"{worst.text} {advice}", prompt_hint=hint)
