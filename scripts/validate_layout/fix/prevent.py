"""What to give an image model beforehand, so that a room keeps its elements."""

from collections.abc import Sequence

from validate_layout.common.arrays import Mask
from validate_layout.fix.places import mask_over
from validate_layout.fix.prompts import keep_prompt
from validate_layout.model.fitting import fitting, parts_among
from validate_layout.model.look import Element
from validate_layout.model.question import Question
from validate_layout.verdict.allowances import with_names_placed
from validate_layout.verdict.request_words import with_the_rest

FRAME = 0.01  # of the picture; any wider, and a rim of the old wall would stay round each element
_SURFACES = ("wall", "corner", "ceiling")  # masked, these could get no new finish


def protection(
    elements: Sequence[Element], question: Question, size: tuple[int, int]
) -> tuple[str, Mask | None]:
    """A prompt, and a mask that is True where the photo may be edited. What is ignored or asked for is free.

    There is no mask where it would protect nothing.
    """
    ignored = with_names_placed(question, (), elements)[0].ignored
    asked = (request for request in question.expect if request.change != "added")
    freed = [element for request in asked for element in fitting(request.name, elements)]
    # An answer of "another room" lists the room itself, and keeping that would forbid any new style.
    parts = (e for e in parts_among(elements) if e.kind != "corner" and e not in freed)
    kept = [element for element in parts if not ignored.holds(element.box)]
    boxes = [element.box for element in kept if element.kind not in _SURFACES]
    prompt = with_the_rest(question.expect, keep_prompt(kept, question.keep))
    return prompt, ~mask_over(boxes, size, FRAME) if boxes else None
