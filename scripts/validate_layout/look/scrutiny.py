"""Refuses an answer that does not show that it saw the pictures. Each message says what to put right."""

import math
from collections.abc import Iterator
from statistics import fmean

from validate_layout.common.boxes import area, centre
from validate_layout.common.errors import InputError
from validate_layout.look.answer import Answer, ListedElement, SecondAnswer, Sides
from validate_layout.look.edges import Edges
from validate_layout.model.packet_key import Key

BY_CHANCE = 0.5  # the support that boxes thrown at a picture get on average
DOUBTING_SIDES = 3  # counted in at that, since a few sides may fit by luck
ONE_SIDED = 0.3  # between the support of an element in the two pictures; honest ones stay below it
OVERHANG = 10  # points on a ruler; a thing may run a little out of the picture
RIM = 0.01  # a side this near the picture's edge is where the picture ends, and no edge of the room
NEAR_THE_EDGE = 0.15  # a small move of the camera takes no more than this out of view
_EXAMPLE = ((8, 20, 30, 62), (8, 21, 29, 62))  # the boxes in prompt.md
_PLACEHOLDERS = ("string", "name", "null", "none", "element", "example")
_SURFACES = ("wall", "ceiling")


def check_form(answer: Answer) -> None:
    if not answer.elements:
        raise InputError(
            "it lists no element, so it does not show that it saw the pictures; even a bare room has "
            "a corner, or a wall with a top and a foot"
        )
    boxes = [sides for element in answer.elements for _, sides in _boxes(element)]
    marks = [mark for sides in (*boxes, *(c.box for c in answer.changes if c.box)) for mark in _marks(sides)]
    if not all(map(math.isfinite, marks)):
        raise InputError("a box holds something that is no number")
    if (highest := max(marks, default=100)) > 100 + OVERHANG:
        scale = "on a scale of 0 to 1000, or in pixels" if highest <= 1000 else "in pixels"
        raise InputError(f"its boxes are {scale}; read them off the rulers, from 0 to 100")
    if 0 < highest <= 1:
        raise InputError("its boxes are fractions; read them off the rulers, from 0 to 100")
    for element in answer.elements:
        if fault := _fault_of(element):
            raise InputError(f'"{element.name[:60]}" {fault}')
    # One such box may be a doorway that the camera stands in, or stand for another room altogether.
    is_another_room = any((e.kind, e.state) == ("wall", "replaced") for e in answer.elements)
    if all(area(sides.box) > 0.95 for sides in boxes) and not is_another_room:
        raise InputError("each element has the whole picture as its box")
    if answer.shell == "same" and not any(e.state == "both" for e in answer.elements):
        raise InputError("it calls the shells the same, but lists nothing that both pictures show")


def check_view(answer: Answer, key: Key) -> None:
    """Where the pictures line up, only their rim can be out of view, unless the boxes show a camera move."""
    shifts = [
        abs(a - b)
        for element in answer.elements
        if element.state == "both" and element.A and element.B
        for a, b in zip(element.A.box, element.B.box, strict=True)
    ]
    if not key.is_aligned or (shifts and fmean(shifts) > 0.02):
        return
    for element in answer.elements:
        for _, sides in _boxes(element) if element.state == "out of view" else ():
            left, top, right, bottom = sides.box
            if min(right, bottom, 1 - left, 1 - top) > NEAR_THE_EDGE:
                raise InputError(
                    f'"{element.name[:60]}" is called out of view, but both pictures show that spot'
                )


def checked_support(answer: Answer, edges: dict[str, Edges]) -> float:
    """0 to 1: how well the boxes lie on edges, in the picture where they fit worse. `edges` are by label.

    Each side is ranked within its own picture, so a bare or a dark room scores as well as any other.
    """
    by_picture = ([rank for e in answer.elements for rank in _ranks(e, label, edges)] for label in edges)
    supports = [fmean([*ranks, *[BY_CHANCE] * DOUBTING_SIDES]) for ranks in by_picture if ranks]
    # Boxes that fit one picture may be honest, if the other is busy. That is for a second look to tell.
    # Another room altogether needs no box that can be tested.
    if (supports or answer.shell == "same") and max(supports, default=BY_CHANCE) <= BY_CHANCE:
        raise InputError("its boxes do not lie on edges that the pictures have; read each off the rulers")
    return round(min(supports, default=BY_CHANCE), 3)


def is_one_sided(element: ListedElement, edges: dict[str, Edges]) -> bool:
    """Whether a thing that is said to be in full view in both pictures has its edges in only one."""
    one, other = (_ranks(element, label, edges) for label in edges)
    is_testable = element.state == "both" and not element.covered and min(len(one), len(other)) >= 2
    return is_testable and abs(fmean(one) - fmean(other)) >= ONE_SIDED


def check_second_look(answer: SecondAnswer, key: Key) -> None:
    if "".join(answer.mark.upper().split()).removeprefix("MARK") != key.mark:
        raise InputError("its mark is not the one on picture A, so it does not show that it saw the pictures")
    if sorted(listed.place for listed in answer.places) != list(range(1, len(key.focus) + 1)):
        raise InputError(f'"places" must have one entry for each of places 1 to {len(key.focus)}')


def _fault_of(element: ListedElement) -> str | None:
    boxes = dict(_boxes(element))
    if element.name.strip().lower() in _PLACEHOLDERS:
        return "is no name of a thing in the room"
    if tuple(map(_marks, boxes.values())) == _EXAMPLE:
        return "only repeats the example in the prompt"
    for label, sides in boxes.items():
        left, top, right, bottom = sides.box
        is_a_line = element.kind in ("corner", *_SURFACES)
        if min(_marks(sides)) < -OVERHANG or (max if is_a_line else min)(right - left, bottom - top) <= 0:
            return f"has an empty box in {label}; give its box there, or null"
    what, _, label = element.state.rpartition(" in ")
    needed = {"only": label, "hidden": "B" if label == "A" else "A"}.get(
        what, "AB" * (element.state == "both")
    )
    if lacking := [label for label in needed if label not in boxes]:
        return f"is `{element.state}`, but has no box in {lacking[0]}"
    return None if boxes else "has a box in neither picture"


def _ranks(element: ListedElement, label: str, edges: dict[str, Edges]) -> list[float]:
    """Of the edges under the sides of its box in one picture."""
    if (sides := getattr(element, label)) is None:
        return []
    box, tested = sides.box, range(4)
    if element.kind == "corner":  # one upright line, down the middle of its box
        box, tested = (centre(box)[0], *box[1:]), range(1)
    return [edges[label].rank(box, side) for side in tested if RIM < box[side] < 1 - RIM]


def _boxes(element: ListedElement) -> Iterator[tuple[str, Sides]]:
    return ((label, sides) for label, sides in (("A", element.A), ("B", element.B)) if sides)


def _marks(sides: Sides) -> tuple[float, ...]:
    return sides.left, sides.top, sides.right, sides.bottom
