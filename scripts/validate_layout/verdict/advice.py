"""What to do next, and a sentence for the next prompt, from the worst findings."""

from collections.abc import Sequence

from validate_layout.common.boxes import place
from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Framing, Verdict

_STRENGTH = "Raise the control strength and render again."
_DEPTH = "Add a depth control, or raise its strength, and render again."
_LOOK = "Measuring can't tell. Look at the findings picture or get a second opinion."
_WALLS = "Keep the walls, the corners and the ceiling height exactly as in the reference."
_OPENING = "Keep the opening {place} exactly where it is and at its size."
_NO_OPENING = "Add no window, door or opening {place}; keep the wall there as it is."
_VIEW = "Keep the camera position and the whole view of the reference."

# kind: (what to do about it, the sentence for the prompt)
_REMEDIES = {
    "blank": (
        "Render again; if it stays blank, reword the prompt, which a safety filter may be stopping.",
        "",
    ),
    "mirrored": ("Flip the render left to right and validate it again.", "Do not mirror the room."),
    "no_match": (
        "Check that this is the right reference. If it is, render again with a structure or depth control.",
        f"{_VIEW} {_WALLS}",
    ),
    "camera_moved": (_DEPTH, _VIEW),
    "out_of_view": ("Keep the aspect ratio of the reference and render again.", _VIEW),
    "too_little_structure": ("Use a sharper or wider photo, with a corner and the ceiling line in it.", ""),
    "structure_lost": (_STRENGTH, "Keep the opening or wall edge {place} exactly as in the reference."),
    "structure_added": (_STRENGTH, _NO_OPENING),
    "structure_moved": (
        _DEPTH,
        "Keep the walls, the ceiling line and any opening {place} in place and at their size.",
    ),
    "lines_differ": (_STRENGTH, "Keep every wall, window and door as in the reference, above all {place}."),
    "opening_closed": (_DEPTH, _OPENING),
    "opening_appeared": (_DEPTH, _NO_OPENING),
    "plane_moved": (_DEPTH, _WALLS),
    "furniture_moved": (_DEPTH, "Keep the furniture {place} where it stands."),
}


def advise(verdict: Verdict, findings: Sequence[Finding], framing: Framing) -> tuple[str, str]:
    """The recommendation and the prompt hint. `findings` come worst first."""
    if verdict == "PASS":
        cropped = f" {1 - framing.visible_share:.0%} of the reference is out of view and unchecked."
        return "The layout is kept: go on to refine or upscale." + cropped * (framing.visible_share < 0.9), ""
    if not findings:
        return _LOOK, _WALLS
    leading = [findings[0], *(finding for finding in findings[1:3] if finding.severity >= DOUBTFUL)]
    remedies = [_REMEDIES.get(finding.kind, (_DEPTH, _WALLS)) for finding in leading]
    hints = (
        hint.format(place=place(finding.box)) for finding, (_, hint) in zip(leading, remedies, strict=True)
    )
    remedy = remedies[0][0]
    if verdict == "REVIEW":
        remedy = f"{_LOOK} If the room did change, {remedy[0].lower()}{remedy[1:]}"
    return remedy, " ".join(dict.fromkeys(hint for hint in hints if hint))
