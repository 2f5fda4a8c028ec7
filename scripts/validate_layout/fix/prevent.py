"""What to give an image model beforehand, so that a room keeps its elements."""

from collections.abc import Sequence

from validate_layout.common.arrays import Mask
from validate_layout.fix.places import mask_over
from validate_layout.fix.prompts import keep_prompt
from validate_layout.model.look import Element
from validate_layout.model.region import Region
from validate_layout.verdict.seen import is_of_the_whole_room

FRAME = 0.01  # of the picture; any wider, and a rim of the old wall would stay round each element
_SURFACES = ("wall", "corner", "ceiling")  # masked, these could get no new finish


def protection(
    elements: Sequence[Element], aspects: Sequence[str], size: tuple[int, int], ignored: Region
) -> tuple[str, Mask | None]:
    """A prompt, and a mask that is True where the photo may be edited. What is `ignored` may change.

    There is no mask where it would protect nothing.
    """
    # An answer of "another room" lists the room itself, and keeping that would forbid any new style.
    parts = (e for e in elements if e.kind != "corner" and not is_of_the_whole_room(e))
    kept = [element for element in parts if not ignored.holds(element.box)]
    boxes = [element.box for element in kept if element.kind not in _SURFACES]
    return keep_prompt(kept, aspects), ~mask_over(boxes, size, FRAME) if boxes else None
