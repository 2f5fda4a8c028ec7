"""All that can be done about one render's faults."""

from dataclasses import dataclass

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.fix.draft import NoDraft, draft_of, reverted
from validate_layout.fix.extent import Surroundings
from validate_layout.fix.places import MARGIN, mask_over, places_of
from validate_layout.fix.prompts import fill_prompt
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.frames import trusted_alignment
from validate_layout.model.result import Result
from validate_layout.verdict import advice
from validate_layout.verdict.cause import MOST_OF_THE_ROOM, cause_of


@dataclass(frozen=True)
class Remedy:
    advice: str
    mask: Mask | None = None  # at the render's size; True where it must be painted anew
    prompt: str | None = None
    draft: Pixels | None = None
    can_be_inpainted: bool = False


def remedy_for(result: Result, photo: Pixels, render: Pixels) -> Remedy:
    """`result` has the verdict in force."""
    if result.overall == "PASS":
        return Remedy("It passed, so there is nothing to fix." + f" {advice.UNEDITED}" * result.unedited)
    places = [place for place in places_of(result) if place.fault.severity >= DOUBTFUL]
    located = [place for place in places if place.boxes]
    if not (located and result.is_a_render):
        return Remedy(f"No mask and no draft: no fault has a place to mend. {result.recommendation}")

    prompt, alignment, size = fill_prompt(located), trusted_alignment(result), render.shape[1::-1]
    surroundings = Surroundings(photo, render, alignment)
    mask = mask_over((box for place in located for box in place.boxes + surroundings.curtains(place)), size)
    cause = cause_of([place.fault for place in places], result.framing)
    doubt = "It is still in doubt, so have it looked at before you spend. " * (result.overall == "REVIEW")
    again = advice.by_tool(cause, result)
    if cause in ("walls", "viewpoint"):
        return Remedy(f"{doubt}No draft. {advice.remedy(result.findings, result)}", mask, prompt)
    if alignment is None or len(located) < len(places) or mask.mean() > MOST_OF_THE_ROOM:
        return Remedy(f"{doubt}No draft: too much has changed. Render again. {again}", mask, prompt)
    next_step = "Look at the draft. If it won't do, inpaint with the mask and the prompt."
    try:
        draft, touched = draft_of(photo, render, alignment, places)
    except NoDraft as reason:
        if (undone := reverted(photo, render, alignment, places, surroundings)) is None:
            next_step = f"Inpaint with the mask and the prompt, or render again. {again}"
            return Remedy(f"{doubt}No draft: {reason}. {next_step}", mask, prompt, can_be_inpainted=True)
        draft, touched = undone
        next_step += " The whole place is the photo's again, so all else that was new there is gone."
    mask |= mask_over(touched, size, MARGIN / 2)  # a measured box may cut the element short
    return Remedy(next_step, mask, prompt, draft, can_be_inpainted=True)
