"""What a render is held to."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from msgspec import Struct

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.model.profile import DEFAULT_PROFILE, GATES, Profile, aspects_named, profile_named
from validate_layout.model.region import Region
from validate_layout.model.request import Request, requests_of

USUAL_THRESHOLD = 0.70
IMG2IMG_THRESHOLD = 0.55  # without structure control, a faithful render scores lower


class Scope(Struct, frozen=True, omit_defaults=True):
    """As much of a question as is stored with an answer, to tell later what that answer covers."""

    keep: tuple[str, ...] = ()
    ignored_boxes: tuple[Box, ...] = ()
    ignored_masks: tuple[str, ...] = ()  # hashes of their content
    expect: tuple[str, ...] = ()  # only with a decision: a look knows of no request

    def __post_init__(self) -> None:
        requests_of(self.expect)  # so that a bad one in a file is refused before it is stored

    @property
    def question(self) -> "Question":
        ignored = Region.of_boxes(self.ignored_boxes)
        expect = requests_of(self.expect)
        return Question(keep=self.keep, ignored=ignored, mask_hashes=self.ignored_masks, expect=expect)


@dataclass(frozen=True)
class Question:
    profile: str = DEFAULT_PROFILE
    keep: tuple[str, ...] = ()  # the profile's aspects, and any added to them
    gate: str = "layout"
    threshold: float = USUAL_THRESHOLD
    threshold_given: bool = False
    require_review: bool = True  # measuring alone passes nothing
    ignored: Region = Region()
    ignore: tuple[Box | str, ...] = ()  # the boxes and the masks' paths that `ignored` was made from
    mask_hashes: tuple[str, ...] = ()
    ignore_names: tuple[str, ...] = ()  # of elements whose places are not known before a look
    expect: tuple[Request, ...] = ()

    def beyond(self, scope: Scope) -> str | None:
        """In words, what this asks that an answer of that scope left out."""
        if more := [aspect for aspect in self.keep if aspect not in scope.keep]:
            return f"{', '.join(more)} must now be kept too"
        has_masks = set(scope.ignored_masks) <= set(self.mask_hashes)
        if not (has_masks and self.ignored.covers(Region.of_boxes(scope.ignored_boxes))):
            return "a part of the room was ignored then, and no longer is"
        return None


def question_of(
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    *,
    expect: str | Iterable[str | Request] = (),
    gate: str | None = None,
    threshold: float | None = None,
    img2img: bool = False,
    require_review: bool | None = None,
    with_reviewer: bool = False,
) -> Question:
    """From options as a user gives them. Raises InputError for one that means nothing.

    Naming a gate lets measuring pass a render, unless a reviewer is to look at each: one that fails
    must never leave a PASS behind.
    """
    if gate not in (None, *GATES):
        raise InputError(f"the gate is layout or ssim, not {gate!r}")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError(f"the threshold is an SSIM from 0 to 1, such as 0.7, not {threshold!r}")
    chosen = profile if isinstance(profile, Profile) else profile_named(profile)
    usual = IMG2IMG_THRESHOLD if img2img else USUAL_THRESHOLD
    return Question(
        profile=chosen.name,
        keep=aspects_named([*chosen.keep, *aspects_named(keep)]),
        gate=gate or "layout",
        threshold=usual if threshold is None else float(threshold),
        threshold_given=threshold is not None,
        require_review=with_reviewer or (gate is None if require_review is None else bool(require_review)),
        expect=requests_of(expect),
    )
