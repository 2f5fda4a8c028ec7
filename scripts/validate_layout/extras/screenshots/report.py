"""The HTML report of a run."""

from itertools import chain
from pathlib import Path

from validate_layout.common.pictures import read_stored
from validate_layout.common.report import Entry, Mark, Number, write_report
from validate_layout.extras.screenshots.artifacts import over_checks
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.results import Result, distance_text, plain, rank, remarks

_MARKS = 12
_NUMBERS = {
    "mae": "mean difference in grey, 0 to 255",
    "diffRatio32": "share of pixels whose grey differs by more than 32",
    "pixelmatchRatio": "share of pixels that pixelmatch marks",
    "edgeDiffRatio32": "share of pixels whose edge strength differs by more than 32",
    "edgeEnergyRatio": "the candidate's edges over the reference's: far below 1, detail is missing",
    "avgLuminanceDelta": "how much brighter the candidate is, -255 to 255",
}


def write_pairs_report(path: Path, results: list[Result], problems: list[tuple[str, str]]) -> None:
    """`problems` are the id and message of each picture that was not compared."""
    ranked = sorted(results, key=rank)
    others = [Entry(id, group="Not compared", tone="doubt", lines=[message]) for id, message in problems]
    write_report(
        path,
        "Screenshot comparison",
        chain(map(_entry, ranked), others),
        count=len(ranked),
        sides=("Reference", "Candidate"),
        intro="The most distant pair comes first. Distance shows where to look; either side may be wrong.",
    )


def _entry(result: Result) -> Entry:
    frame = Box(0, 0, result["dimensions"]["width"], result["dimensions"]["height"])
    before, after = (
        over_checks(read_stored(Path(result[side]))[frame.at]) for side in ("current", "candidate")
    )
    values = result["grayscale"] | result["contentProxies"]
    numbers = [Number(name, plain(values[name]), meaning) for name, meaning in _NUMBERS.items()]
    numbers += [
        Number(f"crop: {crop.get('label', index)}", distance_text(crop), "the same distance, on this cut-out")
        for index, crop in enumerate(result["crops"], start=1)
    ]
    margin = max(2, frame.width // 250)  # or the outline would cover a small change
    marks = [
        Mark(region["text"], Box(*region["box"]).grown(margin).fractions(frame))
        for region in result["regions"][:_MARKS]
    ]
    lines = [result["summary"], *remarks(result), *result["warnings"], *result["areaErrors"]]
    return Entry(
        result["id"], before, after, distance_text(result), lines=lines, marks=marks, numbers=numbers
    )
