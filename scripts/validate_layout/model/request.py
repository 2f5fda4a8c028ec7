"""One pair of pictures with its question: all that is known before a picture is decoded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from msgspec.structs import replace

from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError
from validate_layout.common.regions import checked_box, parse_region
from validate_layout.common.sources import Source, source_of
from validate_layout.model.question import Question


@dataclass(frozen=True)
class DepthRequest:
    maps: tuple[Source, Source]  # the reference's and the render's
    named: tuple[bool, bool] = (True, True)  # by the user, and not found by us
    required: bool = False
    near: Literal["high", "low"] | None = None


@dataclass(frozen=True)
class Request:
    reference: Source
    render: Source
    reference_sha256: str
    render_sha256: str
    question: Question
    ignore: tuple[Box | Source, ...]
    depth: DepthRequest | None

    @property
    def ignore_as_json(self) -> tuple[Box | str, ...]:
        return tuple(str(r.path or r.name) if isinstance(r, Source) else r for r in self.ignore)


def request_of(
    reference: Source,
    render: Source,
    question: Question,
    ignore: Sequence[Box | Source] = (),
    depth: DepthRequest | None = None,
) -> Request:
    hashes = reference.sha256(), render.sha256()
    question = replace(
        question,
        ignored_boxes=tuple(region for region in ignore if not isinstance(region, Source)),
        ignored_masks=tuple(region.sha256() for region in ignore if isinstance(region, Source)),
    )
    return Request(reference, render, *hashes, question, tuple(ignore), depth)


def regions_of(ignore: Any) -> tuple[Box | Source, ...]:
    """Boxes and masks as a caller lists them. One mask needs no list round it."""
    is_list = (
        isinstance(ignore, Iterable) and not isinstance(ignore, str | bytes) and not hasattr(ignore, "read")
    )
    is_one_mask = getattr(ignore, "ndim", 0) >= 2 and ignore.shape[1] != 4
    return tuple(map(_region, ignore if is_list and not is_one_mask else [] if ignore is None else [ignore]))


def checked_near(near: Any) -> Literal["high", "low"] | None:
    if near not in (None, "high", "low"):
        raise InputError(f"the near end of a depth map is high or low, not {near!r}")
    return near


def _region(given: Any) -> Box | Source:
    if isinstance(given, Real):
        raise InputError("ignore takes a list of boxes, such as [(0.1, 0.2, 0.35, 0.6)]")
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1:
        return checked_box(given)
    if str(getattr(given, "dtype", "")) == "bool":
        given = given.astype("uint8") * 255
    region = parse_region(given) if isinstance(given, str) else given
    return region if isinstance(region, tuple) else source_of(region, "the mask")
