"""What a validation is asked to do. Paths are absolute, so that any worker can follow them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from validate_layout.rooms.model import Box
from validate_layout.shared.errors import InputError

Result: TypeAlias = dict[str, Any]  # docs/results.md has its keys
Region: TypeAlias = Box | Path  # where change is allowed: a box, or a mask picture

SCHEMA = 1
GATES = ("layout", "ssim")


@dataclass(frozen=True)
class Options:
    gate: str = "layout"
    threshold: float | None = None  # as the user gave it
    img2img: bool = False
    keep_furniture: bool = False
    images: bool = True
    force: bool = False

    def __post_init__(self) -> None:
        if self.gate not in GATES:
            raise InputError(f"the gate is layout or ssim, not {self.gate!r}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is an SSIM from 0 to 1, such as 0.7, not {self.threshold:g}")


@dataclass(frozen=True)
class Pair:
    id: str
    reference: Path
    render: Path
    out: Path  # the folder for its files
    name: str = ""  # the NAME of `diff_NAME_*`, once one is claimed
    ignore: tuple[Region, ...] = ()
    reference_depth: Path | None = None
    render_depth: Path | None = None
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
