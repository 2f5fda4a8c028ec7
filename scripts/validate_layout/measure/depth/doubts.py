"""Weighs each of the pictures' doubts again, by what the depth maps show at its place."""

from msgspec import structs

from validate_layout.measure.depth.comparison import DepthComparison, DepthSide
from validate_layout.measure.depth.places import Place, place_at
from validate_layout.model.finding import DAMNING, LIKELY, DepthSign, Finding, joint_severity

STRUCTURE = ("structure_lost", "structure_added", "structure_moved")
LINES = ("upright_line", "high_line")
MOSTLY, HALF, IN_PART = 0.7, 0.45, 0.2  # of a place's width
EXPLAINED = 0.25  # what is left of a doubt's severity once depth has accounted for it


def reconsidered(finding: Finding, maps: DepthComparison, *, same_walls: bool) -> Finding:
    """Something nearer at the place means that it is hidden, not removed.

    A flat wall in both maps does not show that an opening was kept: glass and shut doors often read as wall.
    """
    if finding.kind not in STRUCTURE:
        return finding
    sides = maps.reference, maps.render
    here, there = sides[::-1] if finding.kind == "structure_added" else sides
    place = place_at(maps, finding.box, here)
    if place is None:
        return finding
    if hidden := _hidden(finding, place, here, there):
        if finding.kind == "structure_lost" and finding.severity >= DAMNING and place.standing_there < MOSTLY:
            # A fireplace or a stair stands before the wall as a cabinet does.
            return _noted(finding, LIKELY, "stood_out")
        return hidden
    same_walls = same_walls and place.same_ceiling
    if finding.shape not in LINES:
        return _opening(finding, place)
    # An upright under a lintel may be a jamb, and depth follows no wall down to the floor.
    is_corner = finding.shape == "upright_line" and not place.under_a_lintel
    if same_walls and (is_corner or finding.shape == "high_line"):
        return _noted(finding, finding.severity * EXPLAINED, "same_walls")
    return finding


def _hidden(finding: Finding, place: Place, here: DepthSide, there: DepthSide) -> Finding | None:
    hidden = Finding("hidden", finding.box, finding.severity * EXPLAINED, depth_shows="furniture")
    # Lines that moved are in both pictures, and a piece over part of an opening makes it look smaller.
    enough = HALF if finding.kind == "structure_moved" else MOSTLY
    if place.standing_there >= enough:
        return structs.replace(hidden, change="hidden", side=there.name, depth_shows="covered")
    if place.standing_here >= HALF:
        return structs.replace(hidden, side=here.name)
    if place.furnished >= MOSTLY:
        return hidden
    return None


def _opening(finding: Finding, place: Place) -> Finding:
    """The pictures hedge because it may be furniture. Where depth shows none, the doubt counts twice."""
    is_bare = max(place.standing_here, place.standing_there, place.furnished) < IN_PART
    if not (is_bare and place.under_a_lintel) or place.open_there >= HALF:
        return finding
    twice = joint_severity([finding.severity] * 2)
    return _noted(
        finding, twice if place.same_ceiling else max(finding.severity, min(twice, LIKELY)), "no_furniture"
    )


def _noted(finding: Finding, severity: float, shown: DepthSign) -> Finding:
    return structs.replace(finding, severity=severity, depth_shows=shown)
