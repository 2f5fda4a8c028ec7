"""What to do next, and a sentence for the next prompt."""

from collections.abc import Sequence

from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.measurement import NOT_A_RENDER, Verdict
from validate_layout.model.question import USUAL_THRESHOLD
from validate_layout.model.result import Result
from validate_layout.model.tags import amount
from validate_layout.verdict import measured_words, request_words, seen_words
from validate_layout.verdict.cause import Cause, Obstacle, cause_of, faults_among, obstacle_of
from validate_layout.verdict.seen import is_another_room
from validate_layout.verdict.ssim import get_recommendation

UNEDITED = "The render is only the photo again: the model changed nothing. Render again with a bolder prompt."
HOW_TO_GET_A_LOOK = "add --reviewer NAME, or run `validate-layout review packet` on the result"
USUAL_STRENGTH = 0.7  # Stability's default for structure control, which ends at 1
_BY_OBSTACLE: dict[Obstacle | None, str] = {
    None: "Mend that place with `validate-layout fix`, which keeps the rest, or render again.",
    "walls": "Render again: inpainting can't put walls or a ceiling back.",
    "viewpoint": "Render again, with the photo as the picture to edit and not as a style reference.",
    "unaligned": "Render again: it does not line up with the photo, so nothing can be put back in place.",
    "too_much": "Render again: too much has changed to mend in place.",
    "request": "Render again, and ask for the change first in the prompt. "
    "With structure control, make the change in the control picture too, or it will hold the room as it is.",
}
_BY_KIND = {
    "blank": "Render again; if it stays blank, reword the prompt, which a safety filter may be stopping.",
    "mirrored": "Flip the render left to right and validate it again.",
    "collage": "Cut out the one picture of the new room, and validate that.",
    "control_map": "This is a control map, not a render. Validate the picture that was made from it.",
    "unfilled_patch": "Inpaint that place again: the mask was left unfilled.",
    "several_frames": "Save the frame that matters as a picture of its own, and validate with that.",
    "out_of_view": "Keep the aspect ratio of the reference and render again.",
    "too_little_structure": "Use a sharper or wider photo, with a corner and the ceiling line in it.",
}
_MOST_SENTENCES = 4
_ALL_THE_REST = "Keep every other wall, window and door too, and add none."


def recommendation(result: Result) -> str:
    """For a result that has its verdict. How to render again is said only of a FAIL."""
    findings = result.findings
    if result.is_decided:
        if result.overall == "PASS":
            return "The user judged the layout kept. Go on with this render."
        return "The user rejected this render. Render again, and say in the prompt what was wrong with it."
    if not result.is_a_render:
        return remedy([finding for finding in findings if finding.kind in NOT_A_RENDER], result)
    has_fault = bool(findings) and findings[0].severity >= DAMNING
    is_by_gate = result.gate == "ssim" and not result.looked and result.overall != "REVIEW"
    if is_by_gate or (result.is_below_threshold and not has_fault):
        return _after_ssim(result.overall, result)
    if not result.looked:
        return _after_measuring(result)
    if result.overall == "PASS":
        found = "the requested change made, and the rest" if result.expect else "the layout"
        return _passed(f"The review found {found} kept. Go on with this render.", result)
    if result.waiting_for:
        return f"The first look is in dispute. Get a second: {HOW_TO_GET_A_LOOK}."
    if result.overall == "REVIEW" and any(finding.kind == "request_unclear" for finding in findings):
        return "Ask for the change again, under the name of one element. That needs no new look."
    if result.overall == "REVIEW":
        return "The review left it open. Show both pictures to the user, and record what they decide."
    if findings[0].kind == "request_missed":
        return f"The review did not find the change that was asked for. {remedy(findings, result)}"
    if findings[0].what is not None:
        return f"The layout is kept, but something else had to stay too. {remedy(findings, result)}"
    return f"The review found the layout changed. {remedy(findings, result)}"


def _after_measuring(result: Result) -> str:
    if result.overall == "FAIL":
        return remedy(result.findings, result)
    if result.overall == "PASS":
        kept = "The layout is kept, as far as measuring can tell. Have it looked at before you rely on it."
        return _passed(kept, result)
    doubts = [finding for finding in result.findings if finding.severity >= DOUBTFUL]
    found = f"Measuring has a doubt: {_lower(doubts[0].text)}" if doubts else "Measuring found no fault."
    if result.expect:
        found += " Only a look can tell whether the requested change is there."
    if result.unedited:
        found = "It is only the photo again."
    return f"Nobody has looked. {found} For a verdict, {HOW_TO_GET_A_LOOK}."


def _after_ssim(verdict: Verdict, result: Result) -> str:
    name, ssim = (
        ("SSIM", result.ssim_score) if result.depth_ssim is None else ("Depth SSIM", result.depth_ssim)
    )
    # The classic advice assumes the usual threshold, and must not contradict the one in force.
    if result.gate == "ssim" and (ssim >= USUAL_THRESHOLD) == (verdict == "PASS"):
        return get_recommendation(ssim)
    if verdict == "FAIL":
        below = f"{name} {ssim:.4f} is below the threshold of {result.threshold:g}"
        return f"{below}. Render again. {by_tool('walls', result)}"
    bound = "the threshold" if result.threshold_given else "the img2img threshold"
    return f"Acceptable: {name} {ssim:.4f} meets {bound} of {result.threshold:g}."


def remedy(findings: Sequence[Finding], result: Result) -> str:
    """`findings` come worst first."""
    if findings and findings[0].kind in _BY_KIND:
        return _BY_KIND[findings[0].kind]
    faults = faults_among(findings)
    if (obstacle := obstacle_of(faults, result)) == "request":  # more control would only undo it
        return _BY_OBSTACLE[obstacle]
    return f"{_BY_OBSTACLE[obstacle]} {by_tool(cause_of(faults, result), result)}"


def by_tool(cause: Cause, result: Result) -> str:
    """How to render again. A `control_strength` tag tells that the tool has one, and where it stood."""
    if cause == "finish":
        return "Structure control holds no finishes, so say in the prompt what must stay, or mask it."
    given = amount(result.tags.get("control_strength", ""))
    # A small step for one element, since each step also takes away from the new style.
    step = 0.1 if cause == "element" else 0.2
    control = "" if cause == "element" else " on a depth map"
    if given is None:
        return (
            f"With structure control, try control_strength {USUAL_STRENGTH + step:g}{control}; "
            "with a prompt-only editor, say in the prompt what must stay."
        )
    if given[0] >= 1:
        return f"control_strength was already {given[0]:g}, so try another seed or another provider."
    return f"Try control_strength {min(given[0] + step, 1):g}{control}, in place of {given[0]:g}."


def prompt_hint(result: Result) -> str:
    findings, framing = result.findings, result.framing
    if result.overall != "FAIL" or (result.looked and not any(f.severity >= DOUBTFUL for f in findings)):
        return ""
    leading = [*findings[:1], *(finding for finding in findings[1:] if finding.severity >= DOUBTFUL)]
    if any(map(is_another_room, leading)):  # naming what that room has would only suggest it again
        leading = [finding for finding in leading if finding.change != "added"]
    sentences = (
        (seen_words if finding.source == "seen" else measured_words).prompt_sentence(finding)
        for finding in leading
        if not finding.request
    )
    told = list(dict.fromkeys(filter(None, sentences)))
    if len(told) > _MOST_SENTENCES:
        told = [*told[:_MOST_SENTENCES], _ALL_THE_REST]
    if findings and findings[0].name and framing.kind in ("moved", "unknown"):
        told.append(measured_words.KEEP_THE_VIEW)  # a look does not count a moved camera as a fault
    # The next render starts from the photo, so what was granted must be asked for again too.
    return request_words.with_the_rest(result.requests, " ".join(told))


def _passed(advice: str, result: Result) -> str:
    if result.unedited:
        return UNEDITED
    unchecked = 1 - result.framing.visible_share
    if result.framing.kind in ("same", "reframed") and unchecked > 0.1:
        return f"{advice} {unchecked:.0%} of the reference is out of view and unchecked."
    return advice


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
