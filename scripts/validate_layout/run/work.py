"""What a run is asked to do. Paths are absolute, so that any worker can follow them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from validate_layout.model.ignore import Ignored
from validate_layout.model.measurement import Measurement, Verdict
from validate_layout.model.question import Question
from validate_layout.model.request import Request
from validate_layout.model.result import Origin, Result, Unusable
from validate_layout.store.project import Project


@dataclass(frozen=True)
class Options:
    images: Literal["all", "findings", "none"] = "none"  # those that are there already are kept up to date
    force: bool = False
    require_depth: bool = False
    on_cluster: bool = False


@dataclass(frozen=True)
class Pair:
    id: str
    reference: Path
    render: Path
    out: Path  # the folder for its files
    name: str = ""  # the NAME of `diff_NAME_*`, once one is claimed
    label: str = ""  # for people, where the id alone would not tell it from another
    project: Project | None = None  # in whose notes it is entered
    question: Question = Question()
    ignore: tuple[Ignored, ...] = ()
    expect: tuple[Request, ...] = ()  # its own, besides those of the question
    reference_depth: Path | None = None  # maps that the user named
    render_depth: Path | None = None
    maps: tuple[Path, Path] | None = None  # the reference's and the render's, once both are found
    depth_near: Literal["high", "low"] | None = None
    depth_warnings: tuple[str, ...] = ()  # from looking for them
    tags: dict[str, str] = field(default_factory=dict)  # an empty value takes an earlier tag away
    known_tags: dict[str, str] = field(default_factory=dict)  # of this picture under another name or folder
    made_from: Origin | None = None
    remarks: tuple[str, ...] = ()  # for the user's eyes, such as how the reference was chosen

    @property
    def notes(self) -> Path | None:
        return self.project.notes if self.project and self.project.is_writable else None


@dataclass(frozen=True)
class Outcome:
    result: Result | Unusable
    pair: Pair | None = None
    reused: bool = False  # it was not measured again
    is_new: bool = True  # the verdict, or what it answers, is not the one that was exported before
    was: Verdict | None = None  # the verdict that was exported before under this name
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # of this run alone, and not saved
    measurement: Measurement | None = None  # from a worker on another machine

    @property
    def told(self) -> Result | Unusable:
        """The result with this run's warnings."""
        result = self.result
        return (
            replace(result, warnings=(*result.warnings, *self.warnings))
            if isinstance(result, Result)
            else result
        )
