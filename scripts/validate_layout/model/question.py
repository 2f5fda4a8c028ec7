"""What a render is held to."""

from collections.abc import Iterable
from numbers import Real

from msgspec import Struct

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.model.profile import DEFAULT_PROFILE, GATES, Profile, aspects_named, profile_named

USUAL_THRESHOLD = 0.70
IMG2IMG_THRESHOLD = 0.55  # without structure control, a faithful render scores lower


class Question(Struct, frozen=True, omit_defaults=True):
    profile: str = DEFAULT_PROFILE
    keep: tuple[str, ...] = ()  # the profile's aspects, and any added to them
    ignored_boxes: tuple[Box, ...] = ()
    ignored_masks: tuple[str, ...] = ()  # hashes of their content
    gate: str = "layout"
    threshold: float = USUAL_THRESHOLD
    threshold_given: bool = False
    require_review: bool = False

    @property
    def least_ssim(self) -> float | None:
        """None where SSIM decides nothing."""
        return self.threshold if self.gate == "ssim" or self.threshold_given else None


def question_of(
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    *,
    gate: str = "layout",
    threshold: float | None = None,
    img2img: bool = False,
    require_review: bool = False,
) -> Question:
    """From options as a user gives them. Raises InputError for one that means nothing."""
    if gate not in GATES:
        raise InputError(f"the gate is layout or ssim, not {gate!r}")
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError(f"the threshold is an SSIM from 0 to 1, such as 0.7, not {threshold!r}")
    chosen = profile if isinstance(profile, Profile) else profile_named(profile)
    usual = IMG2IMG_THRESHOLD if img2img else USUAL_THRESHOLD
    return Question(
        profile=chosen.name,
        keep=aspects_named([*chosen.keep, *aspects_named(keep)]),
        gate=gate,
        threshold=usual if threshold is None else float(threshold),
        threshold_given=threshold is not None,
        require_review=bool(require_review),
    )
