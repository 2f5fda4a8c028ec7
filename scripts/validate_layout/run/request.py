"""What a validation is asked to do. Paths are absolute, so that any worker can follow them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError

Result: TypeAlias = dict[str, Any]  # docs/results.md has its keys
Region: TypeAlias = Box | Path  # where change is allowed: a box, or a mask picture

SCHEMA = 1
GATES = ("layout", "ssim")
NEAR_ENDS = ("high", "low")
REVIEWS = ("unsure", "all")


@dataclass(frozen=True)
class Options:
    gate: str = "layout"
    threshold: float | None = None  # as the user gave it
    img2img: bool = False
    keep_furniture: bool = False
    images: bool = True
    force: bool = False
    depth_near: Literal["high", "low"] | None = None
    require_depth: bool = False
    review: str | None = None

    def __post_init__(self) -> None:
        if self.gate not in GATES:
            raise InputError(f"the gate is layout or ssim, not {self.gate!r}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is an SSIM from 0 to 1, such as 0.7, not {self.threshold:g}")
        if self.depth_near not in (None, *NEAR_ENDS):
            raise InputError(f"the near end of a depth map is high or low, not {self.depth_near!r}")
        if self.review not in (None, *REVIEWS):
            raise InputError(f"the renders to review are unsure or all, not {self.review!r}")


@dataclass(frozen=True)
class Pair:
    id: str
    reference: Path
    render: Path
    out: Path  # the folder for its files
    name: str = ""  # the NAME of `diff_NAME_*`, once one is claimed
    ignore: tuple[Region, ...] = ()
    reference_depth: Path | None = None  # maps that the user named
    render_depth: Path | None = None
    maps: tuple[Path, Path] | None = None  # the reference's and the render's, once both are found
    depth_warnings: tuple[str, ...] = ()  # from looking for them
    notes: Path | None = None
    remarks: tuple[str, ...] = ()  # for the user's eyes, such as how the reference was chosen


@dataclass(frozen=True)
class Unusable:
    """An input that costs one ERROR line before any picture is judged."""

    id: str
    error: str
    reference: Path | None = None
    render: Path | None = None


@dataclass(frozen=True)
class Outcome:
    result: Result
    reused: bool = False
    remarks: tuple[str, ...] = ()
