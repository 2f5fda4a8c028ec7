"""A blind second opinion on which of two screenshots is less wrong."""

import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from validate_layout.common import console, files
from validate_layout.common.answers import read_answer
from validate_layout.common.pictures import read_stored
from validate_layout.extras.screenshots.artifacts import over_checks, region_views
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import MINOR_KINDS, Region
from validate_layout.extras.screenshots.results import Result
from validate_layout.extras.shared import packets

_PLACES = 9
_PLACE_NUMBER = re.compile(r"\s*(?:place)?[\s#]*0*(\d+)(?:\.0*)?\s*", re.IGNORECASE)  # 1, "1" or "Place 1"
_ROLES = {"current": "baseline", "candidate": "candidate"}
_NO_TARGET = "No brief is given. Work out from the pictures what this screen or scene is meant to show."


_Pixels = Annotated[int, Meta(ge=-(10**9), le=10**9)]
_Corners = tuple[_Pixels, _Pixels, _Pixels, _Pixels]


class _Hashes(Struct):
    current: str
    candidate: str


class _Region(Struct, rename="camel"):
    kind: str
    box: _Corners
    offset: tuple[_Pixels, _Pixels] = (0, 0)
    reference_box: _Corners | None = None
    candidate_box: _Corners | None = None

    def region(self) -> Region:
        old, new = self.reference_box, self.candidate_box
        return Region(self.kind, Box(*self.box), 0, "", self.offset, old and new and (Box(*old), Box(*new)))


class _Saved(Struct):
    current: str
    candidate: str
    hashes: _Hashes
    regions: list[_Region]
    target: str | None = None


class _Choice(Struct):
    less_wrong: str

    def __post_init__(self) -> None:
        self.less_wrong = self.less_wrong.strip().lower()
        if self.less_wrong not in ("a", "b", "neither", "unclear"):
            raise ValueError('"less_wrong" must be "A", "B", "neither" or "unclear"')


class _Difference(_Choice):
    place: Any = None
    A: Any = ""
    B: Any = ""


class _Answer(_Choice):
    reason: Annotated[str, Meta(pattern=r"\S")]
    differences: list[_Difference] = []


def make_packet(result_path: Path) -> packets.Packet:
    saved = files.convert(files.read_json(result_path), _Saved, f"{result_path}: damaged, so compare again")
    regions = [each.region() for each in saved.regions[:_PLACES]]
    telling = [each for each in regions if each.kind not in MINOR_KINDS] or regions
    pictures = []
    for side, role in _ROLES.items():
        path = result_path.resolve().parent / getattr(saved, side)
        packets.require_unchanged(path, getattr(saved.hashes, side))
        pictures.append(packets.Picture(role, path, over_checks(read_stored(path))))
    frames = [Box.frame(picture.pixels) for picture in pictures]
    views = [region_views(each, Box.joined(*frames)) for each in telling]
    places = [packets.Place("difference", tuple(map(Box.fractions, view, frames))) for view in views]
    target = f"What it should show: {saved.target}" if saved.target else _NO_TARGET
    prompt = packets.prompt_from_page("screenshot-review.md", "Prompt")
    prompt = prompt.replace("$target", target.replace("$", "$$"))
    return packets.make_packet(result_path, pictures, prompt, places=places)


def record(result_path: Path, answer_path: Path) -> Result:
    result, given = files.read_json(result_path), read_answer(answer_path)
    key = packets.open_key(result_path, given, answer_path)
    answer = files.convert(given, _Answer, answer_path)
    verdicts = {label.lower(): f"{role}_less_wrong" for label, role in key.roles.items()}
    verdicts |= {"neither": "both_wrong", "unclear": "unclear"}
    boxes = {str(number): place["box"] for number, place in enumerate(key.places, start=1)}

    def difference(seen: _Difference) -> Result:
        number = _PLACE_NUMBER.fullmatch(str(seen.place))
        said = {role: str(getattr(seen, label)) for label, role in key.roles.items()}
        return {"box": number and boxes.get(number[1]), **said, "verdict": verdicts[seen.less_wrong]}

    result["review"] = {
        "judged_by": "model",
        "verdict": verdicts[answer.less_wrong],
        "reason": answer.reason.strip(),
        "labels": key.roles,
        "differences": [difference(each) for each in answer.differences],
    }
    files.write_json(result_path, result)
    return result


def describe(result: Result) -> str:
    review = result["review"]
    labels = ", ".join(f"{label} was the {role}" for label, role in review["labels"].items())
    lines = [f"{review['reason']} ({labels}.)"]
    lines += [
        f"Baseline: {each['baseline']} Candidate: {each['candidate']}" for each in review["differences"]
    ]
    head = f"{result.get('id')}: {review['verdict'].replace('_', ' ')}, in a model's blind opinion"
    return "\n  ".join(map(console.printable, [head, *lines]))
