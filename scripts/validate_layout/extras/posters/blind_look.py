"""Aesthetic scores, which only a judge who looks at the poster can give."""

from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec.structs import asdict

from validate_layout.common import console, files
from validate_layout.common.answers import read_answer
from validate_layout.common.errors import InputError
from validate_layout.common.outputs import guard_outputs
from validate_layout.common.pictures import frame_count, frames_warning, read_stored, write_png
from validate_layout.extras.posters import saved
from validate_layout.extras.posters.backdrop import read_background
from validate_layout.extras.posters.drawing import mockup
from validate_layout.extras.posters.model import AESTHETICS
from validate_layout.extras.posters.summary import judged_line
from validate_layout.extras.shared import packets

_PAGE = "poster-review.md"


def make_packet(result_path: Path) -> packets.Packet:
    result, layout = saved.load(result_path)
    for name, expected in result["hashes"].items():
        packets.require_unchanged(getattr(layout, name), expected)
    prompt = packets.prompt_from_page(_PAGE, "Prompt")
    if layout.poster:
        path, pixels = layout.poster, read_stored(layout.poster)
        if (frames := frame_count(path)) > 1:
            console.warn(frames_warning(path, frames))
    else:
        console.warn(f"{result_path}: it names no rendered poster, so the judge gets a mock-up of the boxes")
        path = result_path.with_name(f"{result_path.stem.removesuffix('-result')}-mockup.png")
        pixels = mockup(layout, read_background(layout.background) if layout.background else None)
        guard_outputs({"the mock-up": path}, [layout.background])
        write_png(path, pixels)
        prompt += "\n" + packets.prompt_from_page(_PAGE, "Added for a mock-up")
    # The key keeps the fingerprint, so that an answer can't land on a layout that was edited since.
    return packets.make_packet(result_path, [packets.Picture(result["fingerprint"], path, pixels)], prompt)


def record(result_path: Path, answer_path: Path) -> dict[str, Any]:
    result, layout = saved.load(result_path)
    answer = read_answer(answer_path)
    if result["fingerprint"] not in packets.open_key(result_path, answer, answer_path).roles.values():
        raise InputError.about(
            result_path, "its layout has changed since the packet was made; make a new one"
        )
    grades = asdict(files.convert(answer, saved.Grades, answer_path, strict=False))
    given = [grade for grade in grades.values() if grade is not None]
    if not given:
        raise InputError.about(answer_path, "gives no grade")
    reasons = answer.get("reasons")
    result |= grades | {"S_Mean": fmean(given) if len(given) == len(grades) else None}
    result["review"] = {
        "judged_by": "model",
        "model": str(answer["model"]) if answer.get("model") else None,
        "shown": "poster" if layout.poster else "mockup",
        "reasons": {name: str(reasons[name]) for name in AESTHETICS if name in reasons}
        if isinstance(reasons, dict)
        else {},
    }
    files.write_json(result_path, result)
    return result


def describe(result: dict[str, Any]) -> str:
    review = result["review"]
    head = f"{result['id']}: {judged_line(result)}"
    return "\n  ".join(
        map(console.printable, [head, *(f"{name}: {why}" for name, why in review["reasons"].items())])
    )
