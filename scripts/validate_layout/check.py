"""`check()` and `acheck()`: one pair, with a store in memory. It writes no file and prints nothing."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from validate_layout.common.errors import InputError
from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS
from validate_layout.common.sources import PictureInput, source_of
from validate_layout.in_memory.caller import as_async
from validate_layout.in_memory.checker import Checker
from validate_layout.model.depth_request import DepthRequest, checked_near
from validate_layout.model.profile import DEFAULT_PROFILE, Profile
from validate_layout.model.question import question_of
from validate_layout.model.result import Result

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import AnyReviewer


def check(
    photo: PictureInput,
    render: PictureInput,
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    ignore: Iterable["Sequence[float] | PictureInput"] = (),
    reviewer: "str | AnyReviewer | None" = None,
    *,
    expect: str | Iterable[str] = (),
    reference_depth: "PictureInput | None" = None,
    render_depth: "PictureInput | None" = None,
    depth_near: Literal["high", "low"] | None = None,
    require_review: bool | None = None,
    gate: str | None = None,
    threshold: float | None = None,
    max_fetches: int = DEFAULT_MAX_CALLS,
) -> Result:
    """Tell whether a render is still the room in the photo.

    A picture is a path, bytes, a binary file, a Pillow image or an RGB `uint8` array. `keep` adds aspects,
    such as "floor", to those of the profile. `ignore` lists boxes `(left, top, right, bottom)` in fractions
    of the photo, masks, and elements' names. `reviewer` is a name such as "anthropic:MODEL", or a function
    `(pictures, prompt, schema) -> dict | str`. Without one nothing leaves this process, and the best verdict
    is REVIEW, unless you name a `gate` or set `require_review=False`.
    `expect` lists the changes that were asked for, such as "window on the left wall: larger".
    `max_fetches` caps the reviewer's calls.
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
    checker = Checker(question, ignore, reviewer, max_fetches)
    checker.require_consent((photo, render))
    return checker.check(*pictures, depth)


acheck = as_async(check, "acheck")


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
