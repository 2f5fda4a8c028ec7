"""Weighs what two depth maps show together with what the pictures showed."""

from msgspec import structs

from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import same_place
from validate_layout.measure.depth.appearance import appearances
from validate_layout.measure.depth.comparison import CERTAIN, compare_depth
from validate_layout.measure.depth.doubts import STRUCTURE, reconsidered
from validate_layout.measure.depth.furniture import moved_furniture
from validate_layout.measure.depth.openings import openings_in_depth
from validate_layout.measure.depth.planes import moved_planes, shell_agrees
from validate_layout.measure.depth.registration import pair_up
from validate_layout.measure.depth.values import DepthMap
from validate_layout.measure.study import Study
from validate_layout.model.finding import DOUBTFUL, Finding, joint_severity


def with_depth(
    findings: list[Finding], *depth: DepthMap, homography: Floats, studies: tuple[Study, Study] | None = None
) -> tuple[list[Finding], bool]:
    """The pictures' doubts, weighed again, with depth's own; and whether the maps show the same walls.

    Glass is judged only with `studies`.
    """
    pair = pair_up(depth[0], depth[1], homography)
    if pair is None:
        return findings, False
    maps = compare_depth(pair, appearances(*studies, homography, pair) if studies else None)
    planes = moved_planes(maps)
    same_walls = not planes and shell_agrees(maps)
    findings = [reconsidered(finding, maps, same_walls=same_walls) for finding in findings]
    for sensed in (*openings_in_depth(maps), *planes, *moved_furniture(maps)):
        findings = _joined(findings, sensed)
    return findings, same_walls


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
