"""What eyes saw in a pair of pictures, and what the user decided about it."""

import datetime
import hashlib
import time
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.model.measurement import Verdict
from validate_layout.model.question import Question

Kind: TypeAlias = Literal[
    "window", "door", "opening", "skylight", "fireplace", "stair", "column",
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


class Element(Struct, frozen=True):
    """A fixed part of the room. A box is None in a picture that does not show it."""

    name: str
    kind: Kind | None  # an answer in the older form names none
    state: State
    reference_box: Box | None = None  # in fractions of the reference
    render_box: Box | None = None  # in fractions of the render
    box: Box = WHOLE_PICTURE  # its place on the reference, also where only the render has it
    growth: tuple[float, float] | None = None  # as in a Finding; None where the boxes were not compared
    shift: tuple[float, float] | None = None
    seems: Literal["smaller", "larger", "moved", "bent"] | None = None  # in the render, to the reviewer's eye


class AspectChange(Struct, frozen=True):
    aspect: str  # one of ASPECTS, or "artifact"
    what: str  # the reviewer's words
    box: Box = WHOLE_PICTURE
    change: Literal["removed", "added", "moved", "changed"] = "changed"


class Look(Struct, frozen=True):
    """What was seen, with no verdict in it, so that one look serves every profile."""

    shell: Shell
    elements: tuple[Element, ...] = ()
    changes: tuple[AspectChange, ...] = ()
    aspects: tuple[str, ...] = ()  # those that the reviewer was asked about


class Difference(Struct, frozen=True):
    what: str
    change: str
    is_fault: bool
    box: Box | None = None


class Review(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A look by an agent or a hosted model, or the user's decision."""

    id: str = ""
    date: str = ""
    by: str
    verdict: Verdict | None = None  # a look has one only once it is held against a question
    reason: str = ""
    model: str | None = None
    blind: bool | None = None
    differences: tuple[Difference, ...] | None = None
    fixtures_moved: tuple[str, ...] | None = None
    places: tuple[dict[str, Any], ...] | None = None
    asked: Question | None = None
    look: Look | None = None
    time: float | None = None  # puts a pair's reviews in order

    @property
    def is_decision(self) -> bool:
        return self.by == "user"

    def stamped(self, after: "Review | None" = None) -> "Review":
        """With its id and time. It follows `after` even where two machines' clocks disagree."""
        now = max(time.time(), (after.time or 0) + 1e-3 if after else 0)
        id = hashlib.sha256(ascii((self, after and after.id)).encode()).hexdigest()[:12]
        return replace(self, id=id, date=datetime.date.today().isoformat(), time=now)
