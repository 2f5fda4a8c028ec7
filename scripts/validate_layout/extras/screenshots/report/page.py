"""One page for all pairs: each whole with its changes boxed, and each small change enlarged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from validate_layout.common.pictures import read_stored
from validate_layout.common.report.album import Album, Picture, fitted
from validate_layout.common.report.page import without_folders, write_page
from validate_layout.common.report.viewer import Mark, Overlay, Side, Viewer, edge_view
from validate_layout.extras.screenshots.artifacts import over_checks, region_views
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import cut
from validate_layout.extras.screenshots.regions import MINOR_KINDS, OVERHANG_KINDS, Region
from validate_layout.extras.screenshots.results import (
    SIDE_NAMES,
    Result,
    distance_text,
    empty_sides,
    headline,
    plain,
    rank,
    remarks,
)

_SMALL = 0.1  # of the picture's area; a larger change shows well enough in the whole
_CONTEXT = 96  # pixels; a changed letter is shown with its word
_NUMBERS = {
    "mae": "mean difference in grey, 0 to 255",
    "diffRatio32": "share of pixels whose grey differs by more than 32",
    "pixelmatchRatio": "share of pixels that pixelmatch marks",
    "edgeDiffRatio32": "share of pixels whose edge strength differs by more than 32",
    "edgeEnergyRatio": "the candidate's edges over the reference's: far below 1, detail is missing",
    "avgLuminanceDelta": "how much brighter the candidate is, -255 to 255",
}


@dataclass(frozen=True)
class Change:
    text: str
    tone: str
    close_up: tuple[Picture, Picture] | None


@dataclass(frozen=True)
class ShownPair:
    id: str
    badge: str
    tone: str
    lines: Sequence[str]
    viewer: Viewer
    changes: Sequence[Change]
    unlisted: int
    numbers: Sequence[tuple[str, str, str]]
    opens: str = "both"  # the first view


def write_pairs_report(
    path: Path, results: list[Result], failed: list[Result], inputs: Sequence[Path]
) -> None:
    """`failed` have an `id` and an `error`. No folder of `inputs` is named on the page."""
    longest_first = sorted(inputs, key=lambda each: -len(str(each)))

    def told(id: str, message: str) -> str:
        for each in longest_first:
            message = message.replace(str(each), each.name)
        said = message.removeprefix(f"{id}: ")
        return without_folders(message if said == message else f"{said[0].upper()}{said[1:]}.")

    unequal = [each for each in failed if "sizes" in each]
    album = Album(len(results) + len(unequal))
    write_page(
        path,
        Path(__file__).with_name("pairs.html"),
        title="Screenshot comparison",
        pairs=[
            *(_unequal(result, album, told) for result in unequal),
            *(_compared(result, album, told) for result in sorted(results, key=rank)),
        ],
        problems=[(each["id"], told("", each["error"])) for each in failed if "sizes" not in each],
    )


def _unequal(result: Result, album: Album, told: Callable[[str, str], str]) -> ShownPair:
    album.begin_entry(2)
    before, after = (Side(album.add(image, exact=True)) for image in _images(result))
    lines = [told(result["id"], line) for line in [*result["warnings"], result["error"]]]
    badge = "; ".join([*empty_sides(result), "not compared: sizes differ"])
    return ShownPair(result["id"], badge, "bad", lines, Viewer(before, after), (), 0, ())


def _compared(result: Result, album: Album, told: Callable[[str, str], str]) -> ShownPair:
    images = _images(result)
    frame = Box(0, 0, *images[0].size)
    regions = [
        Region(
            each["kind"],
            Box(*each["box"]),
            each["pixels"],
            each["text"],
            apart=(Box(*each["referenceBox"]), Box(*each["candidateBox"])),
        )
        for each in result["regions"]
    ]
    album.begin_entry(3.5)
    changes = [Change(region.text, _tone(region), _close_up(region, images, album)) for region in regions]
    margin = max(2, frame.width // 250)  # or the outline would touch a small change
    old_marks, new_marks = (
        [
            Mark(number, region.places[side].grown(margin).fractions(frame), _tone(region))
            for number, region in enumerate(regions, 1)
        ]
        for side in (0, 1)
    )
    # One picture lies over the other there, so a thing that went elsewhere is boxed at both places.
    elsewhere = [
        mark for mark, region in zip(old_marks, regions, strict=True) if Box.within(*region.places).empty
    ]
    before = album.add(images[0], exact=True)
    after = album.add(images[1], exact=True)
    edges = album.add(edge_view(*map(fitted, images)), exact=True, weight=0.5)
    overlay = Overlay(after.borrowed(), edges, marks=new_marks + elsewhere)
    lines = [*result["warnings"], result["summary"], *remarks(result), *result["areaErrors"]]
    return ShownPair(
        result["id"],
        badge=headline(result),
        tone="bad" if empty_sides(result) else "doubt" if result["changedPixels"] else "plain",
        lines=[told(result["id"], line) for line in lines],
        viewer=Viewer(Side(before, old_marks), Side(after, new_marks), overlay),
        changes=changes,
        unlisted=result["regionCount"] - len(regions),
        numbers=_numbers(result),
        opens="close" if changes and changes[0].close_up and not result["empty"]["candidate"] else "both",
    )


def _images(result: Result) -> list[Image.Image]:
    """In one frame, and so at one scale. Checks fill what the smaller one lacks."""
    sides = [read_stored(Path(result[side])) for side in SIDE_NAMES]
    frame = Box.joined(*map(Box.frame, sides))
    return [Image.fromarray(over_checks(cut(side, frame))) for side in sides]


def _close_up(region: Region, images: Sequence[Image.Image], album: Album) -> tuple[Picture, Picture] | None:
    """At the pictures' own resolution: the page enlarges it."""
    frame = Box(0, 0, *images[0].size)
    if region.kind in OVERHANG_KINDS or max(box.area for box in region.places) > _SMALL * frame.area:
        return None
    before, after = (
        album.add(image.crop(view), exact=True, weight=0.25)
        for image, view in zip(images, region_views(region, frame, _CONTEXT), strict=True)
    )
    return before, after


def _tone(region: Region) -> str:
    return "note" if region.kind == "moved" else "plain" if region.kind in MINOR_KINDS else "bad"


def _numbers(result: Result) -> list[tuple[str, str, str]]:
    values = result["grayscale"] | result["contentProxies"]
    return [(name, plain(values[name]), meaning) for name, meaning in _NUMBERS.items()] + [
        (f"crop: {crop.get('label', index)}", distance_text(crop), "the same distance, on this cut-out")
        for index, crop in enumerate(result["crops"], start=1)
    ]
