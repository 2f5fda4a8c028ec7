"""The depth maps to compare, before they are read."""

from dataclasses import dataclass
from typing import Any, Literal

from validate_layout.common.errors import InputError
from validate_layout.common.sources import Source


@dataclass(frozen=True)
class DepthRequest:
    maps: tuple[Source, Source]  # the reference's and the render's
    named: tuple[bool, bool] = (True, True)  # by the user, and not found by us
    required: bool = False
    near: Literal["high", "low"] | None = None


def checked_near(near: Any) -> Literal["high", "low"] | None:
    if near not in (None, "high", "low"):
        raise InputError(f"the near end of a depth map is high or low, not {near!r}")
    return near
