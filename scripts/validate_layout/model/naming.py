"""Gives a room's elements the names that its first look gave them, and finds one by a user's words."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from msgspec.structs import replace

from validate_layout.common.boxes import Box, overlap, with_margin
from validate_layout.common.errors import InputError
from validate_layout.model.look import Element

SAME_PLACE = 0.4  # the least overlap of two boxes of one thing
FRAME = 0.02  # of the picture, round an element's box
_PASSAGES = ("door", "opening")  # one reviewer's door is another's opening


def with_known_names(
    seen: Sequence[Element], known: Sequence[Element]
) -> tuple[list[Element], list[Element]]:
    """What was seen, under the room's names, and the room's elements with any that are new to it."""
    names, known = _known_names(seen, known), list(known)
    for index, element in enumerate(seen):
        if index not in names:
            box = element.reference_box
            names[index] = unused_name(element.name, {*names.values(), *(e.name for e in known if box)})
            if box and element.kind:
                known.append(Element(names[index], element.kind, "both", reference_box=box, box=box))
    return [replace(element, name=names[index]) for index, element in enumerate(seen)], known


def box_named(name: str, known: Sequence[Element]) -> Box | None:
    """With a margin for the frame. A part of a name will do, where only one element has it."""
    wanted = _words(name)
    alike = [e for e in known if _words(e.name) == wanted] or [
        e for e in known if wanted and wanted <= _words(e.name)
    ]
    if len(alike) > 1:
        raise InputError(f'"{name}" could be {" or ".join(f"the {element.name}" for element in alike)}')
    if not alike:
        return None
    left, top, right, bottom = (round(side, 3) for side in with_margin(alike[0].box, FRAME))
    return left, top, right, bottom


def unused_name(name: str, used: Collection[str]) -> str:
    return name if name not in used else next(n for i in count(2) if (n := f"{name} ({i})") not in used)


def _known_names(seen: Sequence[Element], known: Sequence[Element]) -> dict[int, str]:
    """By index in `seen`. The best overlaps are matched first, and each name is given once."""
    overlaps = [
        (_likeness(element, other), index, other.name)
        for index, element in enumerate(seen)
        for other in known
        if element.state != "only in render"
        and (element.kind == other.kind or (element.kind in _PASSAGES and other.kind in _PASSAGES))
    ]
    names: dict[int, str] = {}
    for likeness, index, name in sorted(overlaps, reverse=True):
        if likeness >= SAME_PLACE and index not in names and name not in names.values():
            names[index] = name
    return names


def _likeness(seen: Element, known: Element) -> float:
    """Under one name any overlap will do: furniture may hide most of a thing."""
    shared = overlap(seen.reference_box or seen.box, known.box)
    return shared + SAME_PLACE if shared and _words(seen.name) == _words(known.name) else shared


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "a", "on", "in", "at", "of"}
