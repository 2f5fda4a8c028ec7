"""What to do next, and a sentence for the next prompt."""

from collections.abc import Sequence

from validate_layout.model.finding import DOUBTFUL, Finding
from validate_layout.model.measurement import Verdict
from validate_layout.model.question import USUAL_THRESHOLD
from validate_layout.model.result import Result
from validate_layout.verdict import measured_words, seen_words
from validate_layout.verdict.ssim import get_recommendation

UNEDITED = "The render is only the photo again: the model changed nothing. Render again with a bolder prompt."
_STRENGTH = "Raise the control strength and render again."
_DEPTH = "Add a depth control, or raise its strength, and render again."
_BY_KIND = {
    "blank": "Render again; if it stays blank, reword the prompt, which a safety filter may be stopping.",
    "mirrored": "Flip the render left to right and validate it again.",
    "collage": "Cut out the one picture of the new room, and validate that.",
    "several_frames": "Save the frame that matters as a picture of its own, and validate that.",
    "out_of_view": "Keep the aspect ratio of the reference and render again.",
    "too_little_structure": "Use a sharper or wider photo, with a corner and the ceiling line in it.",
    "structure_lost": _STRENGTH,
    "structure_added": _STRENGTH,
    "lines_differ": _STRENGTH,
}
_MOST_SENTENCES = 4


def after_measuring(verdict: Verdict, findings: Sequence[Finding], result: Result) -> str:
    if verdict == "PASS":
        return _passed("The layout is kept: go on to refine or upscale.", result)
    if verdict == "FAIL":
        return remedy(findings)
    unsure = "Measuring can't tell. Have it looked at"
    return f"{unsure}. If the room did change, {_lower(remedy(findings))}" if findings else f"{unsure}."


def after_ssim(verdict: Verdict, result: Result) -> str:
    name, ssim = (
        ("SSIM", result.ssim_score) if result.depth_ssim is None else ("Depth SSIM", result.depth_ssim)
    )
    # The classic advice assumes the usual threshold, and must not contradict the one in force.
    if result.gate == "ssim" and (ssim >= USUAL_THRESHOLD) == (verdict == "PASS"):
        return get_recommendation(ssim)
    if verdict == "FAIL":
        below = f"{name} {ssim:.4f} is below the threshold of {result.threshold:g}"
        return f"{below}. Raise control_strength and render again."
    bound = "the threshold" if result.threshold_given else "the img2img threshold"
    return f"Acceptable: {name} {ssim:.4f} meets {bound} of {result.threshold:g}."


def for_want_of_a_look(aspects: Sequence[str]) -> str:
    if aspects:
        return f"Have it looked at: only eyes can tell whether these are kept: {', '.join(aspects)}."
    return "Measuring found no fault, but nobody has looked. Have it looked at."


def after_a_look(verdict: Verdict, findings: Sequence[Finding], result: Result) -> str:
    if verdict == "PASS":
        return _passed("The review found the layout kept. Go on with this render.", result)
    if verdict == "REVIEW":
        return "The review left it open. Show both pictures to the user, and record what they decide."
    if findings[0].what is not None:
        return "The layout is kept, but something else that had to stay has changed. Render again."
    return "The review found the layout changed. Render again with stronger structure control."


def after_a_decision(verdict: Verdict) -> str:
    if verdict == "PASS":
        return "The user judged the layout kept. Go on with this render."
    return "The user rejected this render. Render again, with their reason in the prompt."


def remedy(findings: Sequence[Finding]) -> str:
    """For the worst of some measured findings."""
    return _BY_KIND.get(findings[0].kind, _DEPTH) if findings else _DEPTH


def prompt_hint(findings: Sequence[Finding]) -> str:
    """`findings` come worst first."""
    leading = [*findings[:1], *(finding for finding in findings[1:] if finding.severity >= DOUBTFUL)]
    sentences = (
        (seen_words if finding.source == "seen" else measured_words).prompt_sentence(finding)
        for finding in leading
    )
    return " ".join(list(dict.fromkeys(filter(None, sentences)))[:_MOST_SENTENCES])


def _passed(advice: str, result: Result) -> str:
    if result.unedited:
        return UNEDITED
    unchecked = 1 - result.framing.visible_share
    if result.framing.kind in ("same", "reframed") and unchecked > 0.1:
        return f"{advice} {unchecked:.0%} of the reference is out of view and unchecked."
    return advice


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
