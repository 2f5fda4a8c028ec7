"""What to do next, and a sentence for the next prompt, from the worst findings."""

from collections.abc import Sequence

from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Framing, Verdict
from validate_layout.verdict.measured_words import prompt_sentence

_STRENGTH = "Raise the control strength and render again."
_DEPTH = "Add a depth control, or raise its strength, and render again."
_LOOK = "Measuring can't tell. Look at the findings picture or get a second opinion."
_WALLS = "Keep the walls, the corners and the ceiling height exactly as in the reference."
_REMEDIES = {
    "blank": "Render again; if it stays blank, reword the prompt, which a safety filter may be stopping.",
    "mirrored": "Flip the render left to right and validate it again.",
    "no_match": (
        "Check that this is the right reference. If it is, render again with a structure or depth control."
    ),
    "out_of_view": "Keep the aspect ratio of the reference and render again.",
    "too_little_structure": "Use a sharper or wider photo, with a corner and the ceiling line in it.",
    "structure_lost": _STRENGTH,
    "structure_added": _STRENGTH,
    "lines_differ": _STRENGTH,
}


def advise(verdict: Verdict, findings: Sequence[Finding], framing: Framing) -> tuple[str, str]:
    """The recommendation and the prompt hint. `findings` come worst first."""
    if verdict == "PASS":
        cropped = f" {1 - framing.visible_share:.0%} of the reference is out of view and unchecked."
        return "The layout is kept: go on to refine or upscale." + cropped * (framing.visible_share < 0.9), ""
    if not findings:
        return _LOOK, _WALLS
    leading = [findings[0], *(finding for finding in findings[1:3] if finding.severity >= DOUBTFUL)]
    hints = map(prompt_sentence, leading)
    remedy = _REMEDIES.get(findings[0].kind, _DEPTH)
    if verdict == "REVIEW":
        remedy = f"{_LOOK} If the room did change, {remedy[0].lower()}{remedy[1:]}"
    return remedy, " ".join(dict.fromkeys(hint for hint in hints if hint))
