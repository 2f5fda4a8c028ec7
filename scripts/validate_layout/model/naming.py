"""Gives a room's elements the names that its first look gave them."""

from collections.abc import Collection, Sequence
from itertools import count

from msgspec.structs import replace

from validate_layout.common.boxes import overlap
from validate_layout.model.look import Element
from validate_layout.model.request import words_of

SAME_PLACE = 0.4  # the least overlap of two boxes of one thing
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
    return shared + SAME_PLACE if shared and words_of(seen.name) == words_of(known.name) else shared
