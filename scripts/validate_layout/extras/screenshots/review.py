"""A blind second opinion on which of two screenshots is less wrong."""

from pathlib import Path
from typing import Any

from validate_layout.common import files, packet
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_stored
from validate_layout.extras.screenshots.artifacts import over_checks, region_views
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import MINOR_KINDS, Region
from validate_layout.extras.screenshots.results import Result

_PLACES = 9
_ROLES = {"current": "baseline", "candidate": "candidate"}
_NO_TARGET = "No brief is given. Work out from the pictures what this screen or scene is meant to show."


def make_packet(result_path: Path) -> packet.Packet:
    result = files.read_json(result_path)
    try:
        paths = {side: result_path.resolve().parent / result[side] for side in _ROLES}
        hashes = {side: result["hashes"][side] for side in _ROLES}
        common = Box(0, 0, result["dimensions"]["width"], result["dimensions"]["height"])
        regions = [_region(each) for each in result["regions"][:_PLACES]]
        telling = [each for each in regions if each.kind not in MINOR_KINDS] or regions
        views = [region_views(each, common) for each in telling]
    except (KeyError, TypeError, ValueError):
        raise InputError.about(result_path, "is damaged; compare the pair again") from None
    pictures = []
    for side, role in _ROLES.items():
        packet.require_unchanged(paths[side], hashes[side])
        pictures.append(packet.Picture(role, paths[side], over_checks(read_stored(paths[side]))))
    frames = [Box.frame(picture.pixels) for picture in pictures]
    places = [packet.Place("difference", tuple(map(Box.fractions, view, frames))) for view in views]
    target = f"What it should show: {result['target']}" if result.get("target") else _NO_TARGET
    prompt = packet.prompt_from_page("screenshot-review.md", "Prompt")
    prompt = prompt.replace("$target", target.replace("$", "$$"))
    return packet.make_packet(result_path, pictures, prompt, places=places, lossless=True)


def record(result_path: Path, answer_path: Path) -> Result:
    result, answer = files.read_json(result_path), packet.read_answer(answer_path)
    key = packet.open_key(result_path, answer, answer_path)
    verdicts = {label.lower(): f"{role}_less_wrong" for label, role in key.roles.items()}
    verdicts |= {"neither": "both_wrong", "unclear": "unclear"}

    def verdict_of(part: dict[str, Any]) -> str:
        choice = str(part.get("less_wrong")).strip().lower()
        if choice not in verdicts:
            raise InputError.about(answer_path, '"less_wrong" must be "A", "B", "neither" or "unclear"')
        return verdicts[choice]

    def difference(seen: dict[str, Any]) -> Result:
        number = seen.get("place")
        known = isinstance(number, int) and 1 <= number <= len(key.places)
        said = {role: str(seen.get(label, "")) for label, role in key.roles.items()}
        return {
            "box": key.places[seen["place"] - 1]["box"] if known else None,
            **said,
            "verdict": verdict_of(seen),
        }

    verdict, reason, seen = verdict_of(answer), answer.get("reason"), answer.get("differences", [])
    if not isinstance(reason, str) or not reason.strip():
        raise InputError.about(answer_path, 'gives no "reason"')
    if not isinstance(seen, list) or not all(isinstance(each, dict) for each in seen):
        raise InputError.about(answer_path, '"differences" must be a list of objects')
    result["review"] = {
        "judged_by": "model",
        "verdict": verdict,
        "reason": reason.strip(),
        "labels": key.roles,
        "differences": [difference(each) for each in seen],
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
    return "\n  ".join([head, *lines])


def _region(saved: Result) -> Region:
    dx, dy = saved.get("offset", (0, 0))
    return Region(saved["kind"], Box(*saved["box"]), saved["pixels"], saved["text"], (dx, dy))
