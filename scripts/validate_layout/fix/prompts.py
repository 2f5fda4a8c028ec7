"""Words for an image model: what to paint under a mask, what to change, and what to leave alone."""

import re
from collections.abc import Sequence

from validate_layout.common.boxes import Box
from validate_layout.common.boxes import place as side_of
from validate_layout.fix.places import Place
from validate_layout.model.finding import Finding
from validate_layout.model.look import Element
from validate_layout.verdict.cause import is_of_a_finish
from validate_layout.verdict.seen_words import KEEP_ASPECT, listed

_WALL, _CEILING, _SURFACES = "plain, unbroken wall", "plain, unbroken ceiling", "bare wall and open floor"
_CLEAN = "clean surfaces and straight edges"
_BARE = {
    **dict.fromkeys(("skylight", "beam", "overhead"), _CEILING),
    **dict.fromkeys(("stair", "column", "fireplace"), _SURFACES),
}
_GUESSES = {"bright_opening": "window", "tall_outline": "door"}  # from what measuring calls it
_FINISHES = {"walls": "walls' finish", "ceiling": "ceiling's finish", "view": "view outside"}
_IN_THE_PHOTO = re.compile(r"(?:^|[,;] )([^,;]+?) in the (?:photo|reference)\b")


def fill_prompt(places: Sequence[Place]) -> str | None:
    """It says what belongs there, and not what must go, since a fill model paints whatever is named.

    None where a thing was replaced: a blind look may have named it after what took its place.
    """
    if any(place.fault.change == "replaced" for place in places):
        return None
    sides: dict[str, list[str]] = {}
    for place in places:
        sides.setdefault(_content(place), []).append(side_of(place.boxes[0]))
    sentences = (f"{listed([*dict.fromkeys(at)]).capitalize()}: {content}." for content, at in sides.items())
    return " ".join([*sentences, "Continue the surfaces round it, in the same perspective, light and style."])


def edit_prompt(places: Sequence[Place]) -> str:
    """For an editor that is given the render and, where something must come back, the photo after it."""
    opening = "Edit this picture of a room."
    if any(place.wanted for place in places):
        opening = (
            "Edit the first picture. The second is a photo of the same room, and only shows how it is built. "
            "Positions are in the first picture, from its top left corner."
        )
    closing = "Change nothing else: keep the framing, the furniture, the style and the light."
    return " ".join([opening, *dict.fromkeys(map(_order, places)), closing])


def keep_prompt(elements: Sequence[Element], aspects: Sequence[str]) -> str:
    names = [f"the {element.name}" for element in elements]
    first = f"Keep {listed(names)} exactly as in the photo, in place and size. " if names else ""
    shell = f"{first}Keep the camera, the walls and the ceiling height, and add no window, door or opening."
    return " ".join([shell, *(KEEP_ASPECT[aspect] for aspect in aspects)])


def _content(place: Place) -> str:
    fault = place.fault
    if fault.kind == "artifact":
        return _CLEAN
    if place.wanted is None:
        return _bare(fault)
    if is_of_a_finish(fault):
        return f"the {_name(fault)}"
    rest = ", with plain wall round it" * bool(place.unwanted)
    return f"the {_name(fault)}, {_span(place.wanted)}{rest}"


def _order(place: Place) -> str:
    fault, name, at = place.fault, _name(place.fault), _span(place.wanted or place.unwanted or place.boxes[0])
    if fault.kind == "artifact":
        return f"Repair the flaw {at}: paint {_CLEAN}."
    if place.wanted is None:
        return f"Remove the {name}, {at}, and leave {_bare(fault)}."
    if is_of_a_finish(fault):
        return f"Restore the {name}, {at}, exactly as in the second picture."
    if fault.change in ("moved", "resized"):
        return f"Redraw the {name} as in the second picture, {at}, and wall up what is left of the old one."
    if fault.change == "replaced":
        return f"Take out what is there {at}, and put back what the second picture has in that place."
    return f"Put back the {name} as in the second picture, {at}."


def _bare(fault: Finding) -> str:
    return _SURFACES if is_of_a_finish(fault) else _BARE.get(fault.element or fault.shape or "", _WALL)


def _name(fault: Finding) -> str:
    if not is_of_a_finish(fault):
        return fault.name or _GUESSES.get(fault.shape or "", "opening")
    aspect, was = fault.element or "furniture", _IN_THE_PHOTO.search(fault.what or "")
    detail = f" ({was[1].removesuffix(' only')})" if was and fault.change != "added" else ""
    return _FINISHES.get(aspect, aspect) + detail


def _span(box: Box) -> str:
    left, top, right, bottom = (f"{abs(side):.0%}" for side in box)
    return f"from {left} to {right} of the width and {top} to {bottom} of the height"
