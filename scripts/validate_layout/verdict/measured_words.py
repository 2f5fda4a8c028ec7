"""Measured findings in plain words. They say what geometry shows: an opening, not a window."""

from validate_layout.common.boxes import WHOLE_PICTURE, place, way
from validate_layout.model.finding import DOUBTFUL, Finding

_SHAPES: dict[str | None, str] = {
    "opening": "An opening",
    "bright_opening": "A bright opening",
    "tall_outline": "A tall, door-like outline",
    "upright_line": "A long upright edge",
    "high_line": "A long line near the ceiling",
}
_BY_KIND = {
    "blank": "The render is blank, as when a generator's safety filter holds a picture back.",
    "collage": "The render holds two or more pictures, as a before and after or a grid does.",
    "control_map": "This is no render, but a line, depth, normal or segment map that steers an image model.",
    "unfilled_patch": "A flat patch {place} was never filled in, as when inpainting fails.",
    "unexplained_change": "The pictures differ {place}, and nothing that was measured accounts for it.",
    "mirrored": "The render is a mirror image of the room.",
    "no_match": "The pictures line up at no zoom or shift: the camera or the room has changed.",
    "camera_moved": "The render seems to have another viewpoint, so positions can't be compared.",
    "opening_closed": "The depth maps show an opening {place} that the render has closed.",
    "opening_appeared": "The depth maps show an opening {place} that only the render has.",
    "depth_disagrees": (
        "The depth maps disagree throughout: the room has another shape, or a map is the wrong one."
    ),
}
_DEPTH_REMARKS: dict[str | None, str] = {
    "stood_out": " It stood in front of the wall.",
    "no_furniture": " There the depth maps show no furniture.",
    "same_walls": " There the depth maps show the same walls.",
}

_WALLS = "Keep the walls, the corners and the ceiling height exactly as in the reference."
_NO_OPENING = "Add no window, door or opening {place}; keep the wall there as it is."
KEEP_THE_VIEW = "Keep the camera position and the whole view of the reference."
_FOR_THE_PROMPT = {
    "blank": "",
    "control_map": "",
    "unfilled_patch": "",
    "several_frames": "",
    "too_little_structure": "",
    "hidden": "",
    "collage": "Return one picture of the new room, with no before and after and no grid.",
    "unexplained_change": "Keep the wall and every built-in part {place} exactly as in the reference.",
    "mirrored": "Do not mirror the room.",
    "no_match": f"{KEEP_THE_VIEW} {_WALLS}",
    "camera_moved": KEEP_THE_VIEW,
    "out_of_view": KEEP_THE_VIEW,
    "structure_lost": "Keep the opening or wall edge {place} exactly as in the reference.",
    "structure_added": _NO_OPENING,
    "structure_moved": "Keep the walls, the ceiling line and any opening {place} in place and at their size.",
    "lines_differ": "Keep every wall, window and door as in the reference, above all {place}.",
    "opening_closed": "Keep the opening {place} exactly where it is and at its size.",
    "opening_appeared": _NO_OPENING,
    "furniture_moved": "Keep the furniture {place} where it stands.",
}


def prompt_sentence(finding: Finding) -> str:
    """What to add to the next prompt; empty where no prompt can help."""
    return _FOR_THE_PROMPT.get(finding.kind, _WALLS).format(place=place(finding.box))


def sentence(finding: Finding) -> str:
    where = place(finding.box)
    match finding.kind:
        case kind if kind in _BY_KIND:
            return _BY_KIND[kind].format(place=where)
        case "out_of_view" if finding.side == "render":
            return f"{finding.share or 0:.0%} of the render lies outside the photo, and can't be checked."
        case "out_of_view":
            return f"{finding.share or 0:.0%} of the reference is out of view in the render."
        case "several_frames":
            picture = "photo" if finding.side == "reference" else "render"
            return f"The {picture} has several frames or pages, and only the first was judged."
        case "too_little_structure":
            return f"The {finding.side} shows too few straight edges of the room to judge by."
        case "lines_differ" if finding.box == WHOLE_PICTURE:
            return "Too little was seen to be the same in both pictures to vouch for the room."
        case "lines_differ":
            return f"The render has upright edges {where} that the reference lacks."
        case "hidden" if finding.depth_shows == "covered":
            return f"In the {finding.side} something stands before this place: it is hidden, not changed."
        case "hidden":
            pictures = f"the {finding.side}" if finding.side else "both pictures"
            return f"These lines belong to something that stands in front of the wall in {pictures}."
        case "furniture_moved":
            return f"Furniture {where} {_furniture_change(finding)}."
        case "plane_moved":
            return _moved_plane(finding, where)
    # Below DOUBTFUL, an outline that differs is more often furniture than not.
    hedge = " It may be furniture or decoration." * (finding.severity < DOUBTFUL)
    remark = _DEPTH_REMARKS.get(finding.depth_shows, hedge)
    return f"{_SHAPES.get(finding.shape, 'An outline')} {where} {_change(finding)}.{remark}"


def _change(finding: Finding) -> str:
    if finding.shift:
        return f"moved {way(*finding.shift)}"
    return {"added": "is new", "removed": "is gone"}.get(finding.change or "", "has changed")


def _furniture_change(finding: Finding) -> str:
    if finding.shift:
        return f"seems to have moved {way(*finding.shift)}"
    if finding.depth_shows == "reordered":
        return "has left its place, and the order of the furniture from near to far has changed"
    return "has left its place" if finding.change == "moved" else "was moved, replaced or taken away"


def _moved_plane(finding: Finding, where: str) -> str:
    if finding.shift:
        down = finding.shift[1]
        return (
            f"The wall meets the ceiling {abs(down):.0%} of the picture's height "
            f"{'lower' if down > 0 else 'higher'} {where}: a wall or the ceiling has moved."
        )
    distance = "farther" if finding.depth_shows == "wall_farther" else "nearer"
    return f"The render's depth map puts a wall {where} {distance}, though the pictures agree there."
