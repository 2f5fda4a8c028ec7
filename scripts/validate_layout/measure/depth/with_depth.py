"""Weighs what two depth maps show together with what the pictures showed."""

import math
from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from validate_layout.common.arrays import Mask
from validate_layout.common.boxes import same_place
from validate_layout.measure.depth.appearance import appearances
from validate_layout.measure.depth.comparison import CERTAIN, DepthComparison, compare_depth
from validate_layout.measure.depth.doubts import STRUCTURE, is_about_an_opening, reconsidered
from validate_layout.measure.depth.furniture import moved_furniture
from validate_layout.measure.depth.openings import changed_openings
from validate_layout.measure.depth.pair import pair_up
from validate_layout.measure.depth.planes import moved_planes, shell_agrees
from validate_layout.measure.depth.values import DepthMap
from validate_layout.measure.score import joint_severity, score_of
from validate_layout.measure.study import Study
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Measurement, worst_first

_LEAST_SCORE = 1e-6  # keeps logarithms finite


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
    maps = compare_depth(pair, appearances(*studies, measurement.homography, pair) if studies else None)
    return _weighed(measurement, maps, keep_furniture=keep_furniture)


def _weighed(measurement: Measurement, maps: DepthComparison, *, keep_furniture: bool) -> Measurement:
    planes = moved_planes(maps)
    same_walls = not planes and shell_agrees(maps)
    findings = [reconsidered(finding, maps, same_walls=same_walls) for finding in measurement.findings]
    sensed = [*changed_openings(maps), *planes, *moved_furniture(maps, keep_furniture=keep_furniture)]
    for finding in sensed:
        findings = _joined(findings, finding)
    before, after = (
        _doubts(listed, keep_furniture=keep_furniture) for listed in (measurement.findings, findings)
    )
    score = _rescored(measurement.score, before, after)
    return replace(measurement, score=score, findings=worst_first(findings))


def _joined(findings: list[Finding], sensed: Finding) -> list[Finding]:
    """Where both kinds of evidence doubt one place, it is listed once, with their joint weight."""
    kinds = STRUCTURE if sensed.kind.startswith("opening") else (sensed.kind,)
    twins = [seen for seen in findings if seen.kind in kinds and same_place(seen.box, sensed.box)]
    if not twins:
        return [*findings, sensed]
    twin = max(twins, key=lambda seen: seen.severity)
    both = max(twin, sensed, key=lambda finding: finding.severity)
    if twin.kind in STRUCTURE:
        least = CERTAIN if twin.severity >= DOUBTFUL else 0.0  # two independent doubts make a fault
        both = structs.replace(both, severity=max(least, joint_severity([twin.severity, sensed.severity])))
    return [both if seen is twin else seen for seen in findings]


def _doubts(findings: Iterable[Finding], *, keep_furniture: bool) -> list[float]:
    """Many findings of one kind are often one thing, so each kind speaks once."""
    worst: dict[tuple[str, bool], float] = {}
    for finding in findings:
        if finding.kind != "hidden" and (keep_furniture or finding.kind != "furniture_moved"):
            kind = finding.kind, is_about_an_opening(finding)
            worst[kind] = max(worst.get(kind, 0.0), finding.severity)
    return list(worst.values())


def _rescored(score: float, before: list[float], after: list[float]) -> float:
    """The pictures' score, changed as the listed doubts have; the unlisted ones fade along with them."""
    was, now = (max(score_of(doubts), _LEAST_SCORE) for doubts in (before, after))
    left = 1.0 if now <= was else math.log(now) / math.log(was)
    rescored = now * (max(score, _LEAST_SCORE) / was) ** left
    # Whatever else was explained, the worst doubt that remains keeps its full weight.
    return min(rescored, score_of([max(after, default=0.0)]))
