"""Works out the remedy for one render."""

from dataclasses import replace

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box
from validate_layout.fix.draft import NoDraft, draft_of, reverted
from validate_layout.fix.extent import Surroundings
from validate_layout.fix.limits import past_limits
from validate_layout.fix.places import Place, mask_over
from validate_layout.fix.prompts import edit_prompt, fill_prompt
from validate_layout.fix.route import places_to_mend, without_mending
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import study
from validate_layout.model.frames import trusted_alignment
from validate_layout.model.measurement import Matrix
from validate_layout.model.remedy import Remedy
from validate_layout.model.result import Result
from validate_layout.verdict.cause import MARGIN

ONLY_THE_FAULT = "No mask and no draft. Render again: without its fault, this render is only the photo."


def remedy_for(result: Result, photo: Pixels, render: Pixels) -> Remedy:
    """`result` has the verdict in force."""
    if not (places := places_to_mend(result)):
        return without_mending(result)
    alignment, size = trusted_alignment(result), (render.shape[1], render.shape[0])
    surroundings = Surroundings(photo, render, alignment)
    mask = mask_over((box for place in places for box in place.boxes + surroundings.curtains(place)), size)
    granted = [f for f in result.findings if f.kind == "as_requested"]
    spared = mask_over((box for f in granted if (box := f.render_box)), size, margin=0)
    needs_photo = any(place.wanted for place in places)
    how = "with an editor that is shown the photo too" if needs_photo else "with the mask and the prompt"
    try:
        draft, touched, remark = _draft(photo, render, alignment, places, surroundings)
        mask |= mask_over(touched, size, MARGIN / 2)  # a measured box may cut the element short
        draft = np.where(spared[..., None], render, draft)
        if measure_layout(study(photo), study(draft)).unedited:  # it would pass, and be of no use
            return Remedy("render again", ONLY_THE_FAULT, result.prompt_hint)
        words = f"Look at the draft. If it won't do, inpaint {how}.{remark}"
        remedy = Remedy("draft", words, draft=Image.fromarray(draft))
    except NoDraft as reason:
        remedy = Remedy("inpaint", f"Inpaint {how}, or render again. There is no draft: {reason}.")
    if result.overall == "REVIEW":
        doubt = "It is still in doubt, so have it looked at before you spend."
        remedy = replace(remedy, route="look", advice=f"{doubt} {remedy.advice}")
    return replace(
        remedy,
        prompt_hint=result.prompt_hint,
        mask=Image.fromarray(mask & ~spared).convert("L"),
        prompt=fill_prompt(places),
        edit_prompt=edit_prompt(places),
        needs_photo=needs_photo,
        warnings=past_limits(size),
    )


def _draft(
    photo: Pixels, render: Pixels, alignment: Matrix | None, places: list[Place], surroundings: Surroundings
) -> tuple[Pixels, list[Box], str]:
    """With boxes round what it touched, and a remark for the advice."""
    if alignment is None:
        raise NoDraft("the pictures don't line up")
    try:
        return *draft_of(photo, render, alignment, places), ""
    except NoDraft:
        if (undone := reverted(photo, render, alignment, places, surroundings)) is None:
            raise
        return *undone, " That patch is copied from the photo, so all else that was new there is gone."
