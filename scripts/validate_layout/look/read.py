"""Turns a reviewer's answer into a look: checked, unblinded, in the files' own frames, and with sizes."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import cv2
import msgspec
import numpy as np
from msgspec.structs import replace

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import WHOLE_PICTURE, Box, union
from validate_layout.common.errors import InputError
from validate_layout.look import scrutiny
from validate_layout.look.answer import (
    Answer,
    ListedChange,
    ListedElement,
    SecondAnswer,
    checked,
    unblinded,
    with_roles,
)
from validate_layout.look.edges import Edges, SharedEdges
from validate_layout.look.views import views
from validate_layout.measure.field import cut_out
from validate_layout.model.finding import SIDES, Side
from validate_layout.model.frames import carried
from validate_layout.model.look import AspectChange, Element, Look, Recheck
from validate_layout.model.naming import unused_name
from validate_layout.model.packet_key import Key

UNTOUCHED = 6  # grey levels; saving and resizing change a blurred picture by less
_SEEMS: dict[str, Any] = {
    "larger in reference": "smaller",
    "larger in render": "larger",
    "moved": "moved",
    "bent in render": "bent",
}
_RULINGS: dict[str, Any] = {
    "only in reference": "removed",
    "only in render": "added",
    "hidden in reference": "same",  # the render shows no more than the photo may have
    "hidden in render": "hidden",
    "wider in reference": "narrower",
    "wider in render": "wider",
    "taller in reference": "shorter",
    "taller in render": "taller",
}
_DIFFERING = ("only in A", "only in B", "replaced")
_ONLY_IN: dict[str | None, Any] = {"reference": "removed", "render": "added"}


def read(key: Key, answer: Mapping[str, Any], pictures: dict[Side, Pixels]) -> Look:
    """Raises InputError, with what to put right, for an answer that is refused."""
    if (named := str(answer.get("packet") or "").strip()) not in ("", key.id):
        raise InputError(f"it answers packet {named[:20]}, and this is {key.id}")
    if key.focus:
        look = _second_look(checked(answer, SecondAnswer), key)
    else:
        look = _first_look(checked(answer, Answer), key, views(pictures, key))
    look = replace(look, packet=key.id, reason=look.reason[0].upper() + look.reason[1:])
    return replace(look, id=hashlib.sha256(msgspec.json.encode(look)).hexdigest()[:12])


def _second_look(answer: SecondAnswer, key: Key) -> Look:
    scrutiny.check_second_look(answer, key)
    rechecks = []
    for listed in sorted(answer.places, key=lambda listed: listed.place):
        ruling = with_roles(listed.finding, key)
        rechecks.append(Recheck(key.focus[listed.place - 1], _RULINGS.get(ruling, ruling)))
    return Look(reason=unblinded(answer.reason, key), rechecks=tuple(rechecks))


def _first_look(answer: Answer, key: Key, shown: dict[Side, Pixels]) -> Look:
    scrutiny.check_form(answer)
    scrutiny.check_view(answer, key)
    edges = {role: Edges(shown[role]) for role in SIDES}
    by_label = {label: edges[role] for label, role in key.roles.items()}
    support = scrutiny.checked_support(answer, by_label)
    shared = SharedEdges(edges["reference"], edges["render"]) if key.is_aligned else None
    apart = _apart(shown) if key.is_aligned else None
    # If the shell is called different but no element is, the difference must lie in the boxes.
    is_explained = any(listed.differs or listed.state in _DIFFERING for listed in answer.elements)
    by_boxes = answer.shell == "different" and not is_explained
    elements: list[Element] = []
    for listed in answer.elements:
        element = _element(listed, key, shared, apart, by_boxes)
        name = unused_name(element.name, {each.name for each in elements})
        elements.append(replace(element, name=name, one_sided=scrutiny.is_one_sided(listed, by_label)))
    look = Look(
        reason=unblinded(answer.reason, key),
        shell=answer.shell,
        elements=tuple(elements),
        changes=tuple(_change(listed, key, apart) for listed in answer.changes),
        support=support,
    )
    return replace(look, scope=replace(key.greyed, keep=look.scope.keep))


def _element(
    listed: ListedElement, key: Key, edges: SharedEdges | None, apart: Pixels | None, by_boxes: bool
) -> Element:
    before, after = (sides.box if (sides := getattr(listed, key.label_of(role))) else None for role in SIDES)
    state = with_roles(listed.state, key)
    place = ((after or before) if state == "only in render" else (before or after)) or WHOLE_PICTURE
    if edges and before and after and state in ("both", "replaced"):
        place = union(before, after)
    # A thing that was replaced goes by what the photo has, which is what must come back.
    is_named_in_b = state == "replaced" and key.roles["B"] == "reference"
    name = (listed.name_in_B or "").strip() if is_named_in_b else ""
    element = Element(
        name=_as_name(unblinded(name or listed.name, key)),
        kind=listed.kind,
        state=state,
        reference_box=carried(before, key.frames["reference"])
        if before and state != "only in render"
        else None,
        render_box=carried(after, key.frames["render"]) if after and state != "only in reference" else None,
        box=carried(place, key.frames["reference"]),
        seems=_SEEMS.get(with_roles(listed.differs or "", key)),
        covered=tuple(dict.fromkeys(listed.covered or ())),
        blocked=listed.blocked_in == key.label_of("render"),
        untouched=_is_untouched(apart, place),
    )
    if not (edges and before and after and state == "both"):
        return element
    differs = by_boxes or element.seems in ("smaller", "larger", "moved")
    moves = edges.moves(before, after, element.covered, differs=differs)
    return _with_sizes(element, before, moves, carried(WHOLE_PICTURE, key.frames["reference"]))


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


def _change(listed: ListedChange, key: Key, apart: Pixels | None) -> AspectChange:
    box = listed.box.box if listed.box else WHOLE_PICTURE
    change: Any = "moved" if listed.moved else _ONLY_IN.get(key.roles.get(listed.only_in or ""), "changed")
    is_in_render = listed.box and key.roles.get(listed.box_in or listed.only_in or "") == "render"
    return AspectChange(
        listed.aspect,
        unblinded(listed.what, key),
        carried(box, key.frames["reference"]),
        change,
        carried(box, key.frames["render"]) if is_in_render else None,
        _is_untouched(apart, box),
    )


def _apart(shown: dict[Side, Pixels]) -> Pixels:
    """Grey levels between two aligned pictures, without their grain."""
    return cv2.absdiff(*(cv2.GaussianBlur(shown[role], (0, 0), 3) for role in SIDES)).max(axis=2)


def _is_untouched(apart: Pixels | None, box: Box) -> bool:
    part = None if apart is None else cut_out(apart, box)
    return part is not None and part.size > 0 and bool(np.percentile(part, 99.5) < UNTOUCHED)


def _as_name(words: str) -> str:
    """As it stands after "the": `The Left window.` is `left window`, and `French door` stays."""
    name = re.sub(r"(?i)^(the|an?) ", "", words).rstrip(". ")
    return name if name[:2].isupper() or name.startswith("French") else name[:1].lower() + name[1:]
