"""Turns a reviewer's answer into a review: unblinded, in the files' own frames, and with sizes measured."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box, union
from validate_layout.common.errors import InputError
from validate_layout.look.answer import Answer, ListedChange, ListedElement, checked, unblinded, with_roles
from validate_layout.look.key import Key
from validate_layout.look.older_answer import is_older_form, older_review
from validate_layout.look.sizes import Edges
from validate_layout.look.views import carried, to_file, views
from validate_layout.model.profile import ASPECTS
from validate_layout.model.review import AspectChange, Element, Look, Review

_SEEMS: dict[str, Any] = {
    "larger in reference": "smaller",
    "larger in render": "larger",
    "moved": "moved",
    "bent in render": "bent",
}
_DIFFERING = ("only in A", "only in B", "replaced")
_ONLY_IN: dict[str | None, Any] = {"reference": "removed", "render": "added"}


def interpret(answer: Mapping[str, Any], key: Key, reference: Pixels, render: Pixels, by: str) -> Review:
    """Raises InputError, with what to put right, for a malformed answer."""
    if is_older_form(answer):
        review = older_review(answer, key, by)
    else:
        review = _review(checked(answer, Answer), key, reference, render, by)
    return replace(review, reason=review.reason[0].upper() + review.reason[1:], asked=key.asked)


def _review(answer: Answer, key: Key, reference: Pixels, render: Pixels, by: str) -> Review:
    boxes = [sides for listed in answer.elements for sides in (listed.A, listed.B) if sides]
    if boxes and all(max(sides.right, sides.bottom) <= 1 for sides in boxes):
        raise InputError("its boxes are fractions; read them off the rulers, from 0 to 100")
    edges = Edges(**views(reference, render, key)) if key.alignment else None
    # If the shell is called different but no element is, the difference must lie in the boxes.
    is_explained = any(listed.differs or listed.state in _DIFFERING for listed in answer.elements)
    by_boxes = answer.shell == "different" and not is_explained
    elements = _told_apart([_element(listed, key, edges, by_boxes) for listed in answer.elements])
    changes = tuple(_change(listed, key) for listed in answer.changes)
    look = Look(answer.shell, elements, changes, ASPECTS)
    moved = (change.what for change in changes if change.aspect == "fixtures" and change.change == "moved")
    return Review(
        by=by, reason=unblinded(answer.reason, key), fixtures_moved=tuple(moved), places=(), look=look
    )


def _element(listed: ListedElement, key: Key, edges: Edges | None, by_boxes: bool) -> Element:
    before, after = (
        sides.box if (sides := getattr(listed, key.label_of(role))) else None
        for role in ("reference", "render")
    )
    state = with_roles(listed.state, key)
    place = (after or before) if state == "only in render" else (before or after)
    if edges and before and after and state in ("both", "replaced"):
        place = union(before, after)
    element = Element(
        name=_as_name(unblinded(listed.name, key)),
        kind=listed.kind,
        state=state,
        reference_box=before and carried(before, to_file(key, "reference")),
        render_box=after and carried(after, to_file(key, "render")),
        box=carried(place or WHOLE_PICTURE, to_file(key, "reference")),
        seems=_SEEMS.get(with_roles(listed.differs or "", key)),
    )
    if not (edges and before and after and state == "both"):
        return element
    differs = by_boxes or element.seems in ("smaller", "larger", "moved")
    return _with_sizes(
        element, before, edges.moves(before, after, listed.covered or (), differs=differs), key.view
    )


def _with_sizes(element: Element, box: Box, moves: list[float], view: Box) -> Element:
    if element.kind == "corner":  # a line, whose box has no real width
        moves[0] = moves[2] = max(moves[0], moves[2], key=abs)
    across, down = (
        round(max(1 + (moves[axis + 2] - moves[axis]) / max(box[axis + 2] - box[axis], 0.01), 0.05), 3)
        for axis in (0, 1)
    )
    right, lower = (
        round((moves[axis] + moves[axis + 2]) / 2 * (view[axis + 2] - view[axis]), 3) for axis in (0, 1)
    )
    return replace(element, growth=(across, down), shift=(right, lower))


def _change(listed: ListedChange, key: Key) -> AspectChange:
    box = carried(listed.box.box if listed.box else WHOLE_PICTURE, to_file(key, "reference"))
    change: Any = "moved" if listed.moved else _ONLY_IN.get(key.roles.get(listed.only_in or ""), "changed")
    return AspectChange(listed.aspect, unblinded(listed.what, key), box, change)


def _as_name(words: str) -> str:
    """As it stands after "the": `The Left window.` is `left window`, and `French door` stays."""
    name = re.sub(r"(?i)^(the|an?) ", "", words).rstrip(". ")
    return name if name[:2].isupper() or name.startswith("French") else name[:1].lower() + name[1:]


def _told_apart(elements: list[Element]) -> tuple[Element, ...]:
    seen: Counter[str] = Counter()
    named = []
    for element in elements:
        seen[element.name] += 1
        named.append(
            element
            if seen[element.name] == 1
            else replace(element, name=f"{element.name} ({seen[element.name]})")
        )
    return tuple(named)
