"""What a run is asked to do. Paths are absolute, so that any worker can follow them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from validate_layout.common.regions import Region
from validate_layout.model.question import Question
from validate_layout.model.request import checked_near
from validate_layout.model.result import Origin, Result, Unusable


@dataclass(frozen=True)
class Options:
    question: Question = field(default_factory=Question)  # each pair adds its own ignored regions
    images: Literal["all", "findings", "none"] = "all"
    force: bool = False
    depth_near: Literal["high", "low"] | None = None
    require_depth: bool = False

    def __post_init__(self) -> None:
        checked_near(self.depth_near)


@dataclass(frozen=True)
class Pair:
    id: str
    reference: Path
    render: Path
    out: Path  # the folder for its files
    name: str = ""  # the NAME of `diff_NAME_*`, once one is claimed
    label: str = ""  # for people, where the id alone would not tell it from another
    ignore: tuple[Region, ...] = ()
    reference_depth: Path | None = None  # maps that the user named
    render_depth: Path | None = None
    maps: tuple[Path, Path] | None = None  # the reference's and the render's, once both are found
    depth_warnings: tuple[str, ...] = ()  # from looking for them
    notes: Path | None = None
    tags: dict[str, str] = field(default_factory=dict)  # an empty value takes an earlier tag away
    known_tags: dict[str, str] = field(default_factory=dict)  # of this picture under another name or folder
    made_from: Origin | None = None
    remarks: tuple[str, ...] = ()  # for the user's eyes, such as how the reference was chosen


@dataclass(frozen=True)
class Outcome:
    result: Result | Unusable
    reused: bool = False
    remarks: tuple[str, ...] = ()
