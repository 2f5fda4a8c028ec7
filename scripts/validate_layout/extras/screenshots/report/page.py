"""One page for all pairs: each whole with its changes boxed, and each small change enlarged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from validate_layout.common.pictures import read_stored
from validate_layout.common.report.album import Album, Picture, fitted
from validate_layout.common.report.page import without_folders, write_page
from validate_layout.common.report.viewer import Mark, Overlay, Side, Viewer, edge_view
from validate_layout.extras.screenshots.artifacts import over_checks, region_views
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import MINOR_KINDS, Region
from validate_layout.extras.screenshots.results import Result, distance_text, plain, rank, remarks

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


def write_pairs_report(path: Path, results: list[Result], problems: list[tuple[str, str]]) -> None:
    """`problems` are the id and message of each picture that was not compared."""
    album = Album(len(results))
    write_page(
        path,
        Path(__file__).with_name("pairs.html"),
        title="Screenshot comparison",
        pairs=[_shown(result, album) for result in sorted(results, key=rank)],
        problems=[(id, without_folders(message)) for id, message in problems],
    )


def _shown(result: Result, album: Album) -> ShownPair:
    frame = Box(0, 0, result["dimensions"]["width"], result["dimensions"]["height"])
    images = [
        Image.fromarray(over_checks(read_stored(Path(result[side]))[frame.at]))
        for side in ("current", "candidate")
    ]
    regions = [
        Region(each["kind"], Box(*each["box"]), each["pixels"], each["text"], each.get("offset", (0, 0)))
        for each in result["regions"]
    ]
    album.begin_entry(3.5)
    changes = [Change(region.text, _tone(region), _close_up(region, images, album)) for region in regions]
    margin = max(2, frame.width // 250)  # or the outline would touch a small change
    marks = [
        Mark(number, region.box.grown(margin).fractions(frame), _tone(region))
        for number, region in enumerate(regions, 1)
    ]
    before = album.add(images[0], exact=True)
    after = album.add(images[1], exact=True)
    edges = album.add(edge_view(*map(fitted, images)), exact=True, weight=0.5)
    lines = [result["summary"], *remarks(result), *result["warnings"], *result["areaErrors"]]
    return ShownPair(
        result["id"],
        badge=distance_text(result) if result["changedPixels"] else "no pixel differs",
        tone="doubt" if result["changedPixels"] else "plain",
        lines=[without_folders(line) for line in lines],
        viewer=Viewer(Side(before, marks), Side(after, marks), Overlay(after.borrowed(), edges, marks=marks)),
        changes=changes,
        unlisted=result["regionCount"] - len(regions),
        numbers=_numbers(result),
    )


def _close_up(region: Region, images: Sequence[Image.Image], album: Album) -> tuple[Picture, Picture] | None:
    """At the pictures' own resolution: the page enlarges it."""
    frame = Box(0, 0, *images[0].size)
    around = max(_CONTEXT - region.box.width, 0) // 2
    x0, y0, x1, y1 = region.box
    views = region_views(replace(region, box=Box(x0 - around, y0, x1 + around, y1)), frame)
    if views[1].empty or region.box.width * region.box.height > _SMALL * frame.width * frame.height:
        return None
    before, after = (
        album.add(image.crop(view), exact=True, weight=0.25)
        for image, view in zip(images, views, strict=True)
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
