"""`check()`: one pair, with a store in memory. It writes no file and prints nothing."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace
from PIL import Image

from validate_layout.case import Case
from validate_layout.common.errors import InputError
from validate_layout.common.sources import PictureInput, origin_of, source_of
from validate_layout.model.depth_request import DepthRequest, checked_near
from validate_layout.model.ignore import regions_of
from validate_layout.model.profile import DEFAULT_PROFILE, Profile
from validate_layout.model.question import question_of
from validate_layout.model.result import Result
from validate_layout.store.project import require_online
from validate_layout.store.store import Store

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import Eyes, Reviewer


def check(
    photo: PictureInput,
    render: PictureInput,
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    ignore: Iterable["Sequence[float] | PictureInput"] = (),
    reviewer: "str | Reviewer | None" = None,
    *,
    expect: str | Iterable[str] = (),
    reference_depth: "PictureInput | None" = None,
    render_depth: "PictureInput | None" = None,
    depth_near: Literal["high", "low"] | None = None,
    require_review: bool | None = None,
    gate: str | None = None,
    threshold: float | None = None,
) -> Result:
    """Tell whether a render is still the room in the photo.

    A picture is a path, bytes, a binary file, a Pillow image or an RGB `uint8` array. `keep` adds aspects,
    such as "floor", to those of the profile. `ignore` lists boxes `(left, top, right, bottom)` in fractions
    of the photo, masks, and elements' names. `reviewer` is a name such as "anthropic:MODEL", or a function
    `(pictures, prompt, schema) -> dict | str`. Without one nothing leaves this process, and the best verdict
    is REVIEW, unless you name a `gate` or set `require_review=False`.
    `expect` lists the changes that were asked for, such as "window on the left wall: larger".
    Raises `InputError`, a `ValueError`, for an input that can't be judged. Thread-safe.
    """
    question = question_of(
        profile,
        keep,
        expect=expect,
        gate=gate,
        threshold=threshold,
        require_review=require_review,
        with_reviewer=reviewer is not None,
    )
    depth = _depth_request(reference_depth, render_depth, checked_near(depth_near))
    pictures = source_of(photo, "the photo"), source_of(render, "the render")
    eyes = None if reviewer is None else _eyes(reviewer, (photo, render))
    case = Case(*pictures, question, Store(), regions_of(ignore), depth)
    warnings = case.look_with(eyes) if eyes else []
    result = case.result()
    result = replace(result, warnings=(*result.warnings, *warnings))
    return result.drawn_by(lambda: Image.fromarray(case.findings_picture(result)))


def _depth_request(
    reference: "PictureInput | None", render: "PictureInput | None", near: Literal["high", "low"] | None
) -> DepthRequest | None:
    if reference is None and render is None:
        return None
    if reference is None or render is None:
        raise InputError("depth needs a map of each picture: pass both reference_depth and render_depth")
    return DepthRequest(
        (source_of(reference, "reference_depth"), source_of(render, "render_depth")), near=near
    )


def _eyes(reviewer: "str | Reviewer", pictures: Sequence[PictureInput]) -> "Eyes":
    from validate_layout.common.fal import Account
    from validate_layout.look.reviewers import eyes_of

    require_online(None, filter(None, map(origin_of, pictures)))
    return eyes_of(reviewer, Account(tell=lambda _: None))
