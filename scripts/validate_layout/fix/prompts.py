"""Words for an image model: what to paint under a mask, and what to leave alone in a new render."""

import re
from collections.abc import Sequence

from validate_layout.common.boxes import place as side_of
from validate_layout.fix.places import Place
from validate_layout.model.look import Element
from validate_layout.verdict.seen_words import KEEP_ASPECT, listed

_MATCH = "Match the room's perspective, light and style."
_WALL = "plain, unbroken wall that continues the wall round it"
_BARE = {"skylight": "plain ceiling", "stair": "open floor and plain wall", "column": "open space"}
_IN_THE_PHOTO = re.compile(r"(?:^|[,;] )([^,;]+?) in the (?:photo|reference)\b")


def fill_prompt(places: Sequence[Place]) -> str:
    """It says what belongs there, and not what must go, since a fill model paints whatever is named."""
    sentences = (f"{side_of(place.boxes[0]).capitalize()}: {_content(place)}." for place in places)
    return " ".join([*dict.fromkeys(sentences), _MATCH])


def keep_prompt(elements: Sequence[Element], aspects: Sequence[str]) -> str:
    names = [f"the {element.name}" for element in elements]
    first = f"Keep {listed(names)} exactly as in the photo, in place and size. " if names else ""
    shell = f"{first}Keep the camera, the walls and the ceiling height, and add no window, door or opening."
    return " ".join([shell, *(KEEP_ASPECT[aspect] for aspect in aspects)])


def _content(place: Place) -> str:
    fault = place.fault
    if fault.kind == "artifact":
        return "clean surfaces and straight edges that continue those round them"
    if fault.what is not None or fault.kind == "furniture_moved":
        aspect = fault.element or "furniture"
        if fault.change == "added":
            return "the bare surfaces of the room, continuing those round them"
        was = _IN_THE_PHOTO.search(fault.what or "")
        detail = f" ({was[1].removesuffix(' only')})" if was else ""
        return f"the {aspect} exactly as in the original photo{detail}"
    if fault.change == "added":
        return _BARE.get(fault.element or "", _WALL)
    if fault.name is None:
        guess = {"bright_opening": "a window", "tall_outline": "a door"}.get(fault.shape or "")
        return f"{guess or 'the wall and its openings'} as in the original photo"
    if fault.change in ("moved", "resized") and place.wanted:
        left, top, right, bottom = place.wanted
        span = f"{left:.0%} to {right:.0%} of the picture's width and {top:.0%} to {bottom:.0%} of its height"
        return f"the {fault.name}, from {span}, with plain wall beside it"
    return f"the {fault.name}, as in the original photo"
