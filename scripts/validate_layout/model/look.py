"""What eyes saw in a pair of pictures. It holds no verdict, so one look serves every question."""

import hashlib
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr

from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.model.profile import ASPECTS
from validate_layout.model.question import Scope

Kind: TypeAlias = Literal[
    "window", "door", "opening", "skylight", "fireplace", "stair", "column", "beam",
    "wall", "recess", "corner", "ceiling"
]  # fmt: skip
State: TypeAlias = Literal[
    "both",
    "only in reference",
    "only in render",
    "hidden in reference",
    "hidden in render",
    "out of view",
    "replaced",
]
Shell: TypeAlias = Literal["same", "different", "unsure"]
# What a second look says of one place. A size is that in the render.
Ruling: TypeAlias = Literal[
    "same", "removed", "added", "replaced", "hidden", "moved", "wider", "narrower", "taller", "shorter",
    "unsure"
]  # fmt: skip


class Element(Struct, frozen=True):
    """A fixed part of the room. A box is None in a picture that does not show it."""

    name: str  # the same in every look at this room, and no other element's
    kind: Kind | None  # version 0.1 named none
    state: State
    reference_box: Box | None = None  # in fractions of the reference
    render_box: Box | None = None  # in fractions of the render
    box: Box = WHOLE_PICTURE  # its place on the reference, also where only the render has it
    growth: tuple[float, float] | None = None  # as in a Finding; None where the boxes were not compared
    shift: tuple[float, float] | None = None
    seems: Literal["smaller", "larger", "moved", "bent"] | None = None  # in the render, to the reviewer's eye
    covered: tuple[str, ...] = ()  # the sides whose true edge is not in sight
    blocked: bool = False  # in the render, furniture stands in the way through it
    untouched: bool = False  # the render's pixels there are the photo's
    one_sided: bool = False  # it is said to be in both pictures, and only one has edges under its box
    ignored: bool = False  # only in a result
    id: str = ""

    def __post_init__(self) -> None:
        force_setattr(self, "id", element_id(self.name))


class AspectChange(Struct, frozen=True):
    aspect: str  # one of ASPECTS, or "artifact"
    what: str  # the reviewer's words
    box: Box = WHOLE_PICTURE  # its place on the reference
    change: Literal["removed", "added", "moved", "changed"] = "changed"
    render_box: Box | None = None  # where the reviewer boxed it in the render
    untouched: bool = False


class Place(Struct, frozen=True):
    """What a second look is asked about."""

    box: Box = WHOLE_PICTURE  # on the reference
    render_box: Box = WHOLE_PICTURE
    name: str | None = None  # an element's
    kind: str | None = None  # of that element, or an aspect


class Recheck(Struct, frozen=True):
    place: Place
    ruling: Ruling


class Look(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="look"):
    """A first look lists elements and changes, and a second look has rechecks."""

    id: str = ""
    date: str = ""
    packet: str = ""
    by: str = "agent"  # or "hosted"
    model: str | None = None
    blind: bool | None = None
    reason: str = ""
    shell: Shell = "unsure"
    elements: tuple[Element, ...] = ()
    changes: tuple[AspectChange, ...] = ()
    rechecks: tuple[Recheck, ...] = ()
    support: float | None = None  # 0 to 1: how well its boxes lie on edges that are there
    scope: Scope = Scope(ASPECTS)  # earlier versions asked about less, and greyed out what was ignored
    saw_nothing: bool = False  # earlier versions stored such answers


def element_id(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
