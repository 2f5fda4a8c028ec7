"""The result of one check, which is derived and never a source. docs/results.md explains each key."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import msgspec

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.model.cost import Cost
from validate_layout.model.decision import Decision
from validate_layout.model.finding import Finding
from validate_layout.model.look import Element, Look, Place
from validate_layout.model.measurement import NOT_A_RENDER, Framing, Matrix, Verdict
from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.model.question import USUAL_THRESHOLD, Scope
from validate_layout.model.remedy import Remedy
from validate_layout.model.request import Request, requests_of

if TYPE_CHECKING:
    from PIL import Image

SCHEMA = 1

_ONLY_AFTER_A_REVIEW = ("review", "reviews", "measured", "measured_findings", "overruled", "reopened")


class Origin(msgspec.Struct, frozen=True):
    """What `fix` made a render from."""

    render: str  # the name of its file
    by: str  # "draft", or the fill model


class Review(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Who stands behind a verdict, and their words."""

    id: str = ""
    date: str = ""
    by: str  # "agent", "hosted" or "user"
    verdict: Verdict | None = None
    reason: str = ""
    model: str | None = None
    blind: bool | None = None
    fixtures_moved: tuple[str, ...] | None = None

    @property
    def is_decision(self) -> bool:
        return self.by == "user"


class Held(Protocol):
    """What a result has beside its fields, where it was made in memory."""

    @property
    def cost(self) -> Cost: ...

    def picture(self, result: "Result") -> "Image.Image": ...

    def remedy(self, result: "Result") -> Remedy: ...


class Result(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    schema: int = SCHEMA
    version: str = ""  # of this package
    id: str = ""
    label: str = ""
    reference: str | None = None
    render: str | None = None
    tags: dict[str, str] = {}
    made_from: Origin | None = None
    date: str = ""  # the day on which a saved result was measured

    # The verdict in force. Only `verdict.decide` sets these.
    overall: Verdict = "REVIEW"
    looked: bool = False
    waiting_for: Literal["look", "second look"] | None = None
    disputed: tuple[Place, ...] = ()  # what the second look will be asked about
    findings: tuple[Finding, ...] = ()
    recommendation: str = ""
    prompt_hint: str = ""
    elements: tuple[Element, ...] = ()
    review: Review | None = None
    measured: Verdict | None = None
    measured_findings: tuple[Finding, ...] | None = None
    overruled: tuple[Finding, ...] | None = None  # the findings that the user's PASS set aside
    reopened: str | None = None
    reviews: tuple[Look | Decision, ...] | None = None

    # What was measured.
    layout_verdict: Verdict | None = None
    layout_score: float | None = None
    verified_share: float | None = None
    unedited: bool = False
    framing: Framing = Framing("unknown", 1.0, 0.0)
    alignment: Matrix | None = None
    drift: float | None = None
    evidence: tuple[str, ...] = ("image",)
    basis: str = "pictures only"
    ssim_score: float
    ssim_rating: str = ""
    ssim_verdict: Verdict | None = None
    depth_ssim: float | None = None
    edge_iou: float
    edge_rating: str = ""
    pixels_changed_pct: float
    warnings: tuple[str, ...] = ()
    depth_warnings: tuple[str, ...] = ()

    # What was asked.
    profile: str = DEFAULT_PROFILE
    keep: tuple[str, ...] = ()
    keep_furniture: bool = False
    ignore: tuple[Box | str, ...] = ()
    ignore_names: tuple[str, ...] = ()  # those that fit no one element yet; the others are boxes in `ignore`
    expect: tuple[str, ...] = ()  # each as "NAME: CHANGE"
    mask_sha256: tuple[str, ...] = ()
    gate: str = "layout"
    threshold: float = USUAL_THRESHOLD
    threshold_given: bool = False
    require_review: bool = True
    depth_near: Literal["high", "low"] | None = None

    # Files.
    reference_sha256: str = ""
    render_sha256: str = ""
    fingerprint: str = ""
    reference_depth: str | None = None
    render_depth: str | None = None
    findings_picture: str | None = None
    heatmap: str | None = None
    pixel_diff: str | None = None
    side_by_side: str | None = None
    overlay: str | None = None
    edges: str | None = None
    depth_picture: str | None = None
    result_file: str | None = None
    notes: str | None = None
    entry: str = ""  # the mark of its entry in the notes

    @property
    def scope(self) -> Scope:
        boxes = tuple(region for region in self.ignore if not isinstance(region, str))
        return Scope(self.keep, boxes, self.mask_sha256, self.expect)

    @property
    def requests(self) -> tuple[Request, ...]:
        return requests_of(self.expect)

    @property
    def is_decided(self) -> bool:
        """By the user."""
        return self.review is not None and self.review.is_decision

    @property
    def is_below_threshold(self) -> bool:
        """Of SSIM, and only of one that the user gave."""
        return self.threshold_given and self.ssim_verdict == "FAIL"

    @property
    def is_a_render(self) -> bool:
        return not any(finding.kind in NOT_A_RENDER for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        """Plain Python types, exactly as in the JSON."""
        # By way of text, since that turns tuples into lists and msgspec's own encoder refuses odd file names.
        values = json.loads(json.dumps(msgspec.to_builtins(self)))
        return {
            key: value
            for key, value in values.items()
            if value is not None or key not in _ONLY_AFTER_A_REVIEW
        }

    @property
    def cost(self) -> Cost:
        """Of the looks that `check()` asked for. It is no part of the JSON."""
        return held.cost if (held := self.__dict__.get("held")) else Cost()

    def picture(self) -> "Image.Image":
        """Both pictures side by side, with the findings numbered."""
        return self._held().picture(self)

    def remedy(self) -> Remedy:
        """What to do next, with masks, prompts and any draft in memory."""
        return self._held().remedy(self)

    def holding(self, held: Held | None) -> "Result":
        self.__dict__["held"] = held
        return self

    def _held(self) -> Held:
        if (held := self.__dict__.get("held")) is None:
            raise InputError("this result holds no pictures; only one that check() returned does")
        return held

    def __reduce__(self) -> tuple[Any, ...]:
        """msgspec pickles and copies only the fields."""
        return _restored, (msgspec.structs.asdict(self), self.__dict__.get("held"))

    def __copy__(self) -> "Result":
        return _restored(*self.__reduce__()[1])


def _restored(fields: dict[str, Any], held: Held | None) -> Result:
    return Result(**fields).holding(held)


@dataclass(frozen=True)
class Unusable:
    """An input that could not be judged. It costs one ERROR line, unless only its room is unknown."""

    id: str
    error: str
    reference: Path | None = None
    render: Path | None = None
    contact_sheet: Path | None = None  # on which to choose its room

    @property
    def overall(self) -> str:
        return "REVIEW" if self.contact_sheet else "ERROR"

    def to_dict(self) -> dict[str, Any]:
        paths = {"reference": self.reference, "render": self.render}
        named = {key: str(path) if path else None for key, path in paths.items()}
        why = {"error": self.error}
        if self.contact_sheet:
            why = {
                "waiting_for": "room",
                "contact_sheet": str(self.contact_sheet),
                "recommendation": self.error,
            }
        return {"schema": SCHEMA, "id": self.id, **named, "overall": self.overall, **why}
