"""One design from its two folders to its result, and the scores of a set."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from validate_layout.common import files
from validate_layout.common.png import write_png
from validate_layout.extras.layers.matching import Level, match_stacks
from validate_layout.extras.layers.stacks import Preparation, read_stacks

Rows = list[dict[str, float]]
_SCORES = ("cost", "rgb_l1", "alpha_iou")


class Design(NamedTuple):
    id: str
    predicted: Path
    truth: Path


@dataclass(frozen=True)
class Settings:
    preparation: Preparation
    max_edits: int = 5
    out: Path | None = None
    images: bool = True


def evaluate(settings: Settings, design: Design) -> dict[str, Any]:
    predicted, truth, warnings = read_stacks(design.predicted, design.truth, settings.preparation)
    levels = match_stacks(predicted.layers, truth.layers, settings.max_edits)
    result: dict[str, Any] = {
        "schema": 1,
        "id": design.id,
        "protocol": "layerd",
        "preparation": asdict(settings.preparation),
        **_record(levels, design.id, settings, settings.out),
        "left_out": {"predicted": predicted.left_out, "truth": truth.left_out},
        "text": None,
        "warnings": warnings,
    }
    if predicted.text and truth.text:
        levels = match_stacks(predicted.text, truth.text, settings.max_edits)
        result["text"] = _record(levels, design.id, settings, settings.out and settings.out / "text")
    elif predicted.text or truth.text:
        lacking = design.truth if predicted.text else design.predicted
        result["warnings"].append(
            f"{lacking}: no layer is named as text, so the other side's text is not scored"
        )
    return result


def aggregate(designs: Sequence[Rows]) -> Rows:
    """LayerD's `aggregated_scores.json`. A design that made fewer edits keeps its last row."""
    levels = []
    for edits in range(max(map(len, designs), default=0)):
        rows = [each[min(edits, len(each) - 1)] for each in designs]
        means = {f"avg_{name}": fmean(row[name] for row in rows) for name in ("edits", *_SCORES)}
        levels.append({"max_edits": edits, "count": sum(len(each) > edits for each in designs), **means})
    return levels


def _record(levels: list[Level], id: str, settings: Settings, out: Path | None) -> dict[str, Any]:
    rows: Rows = [{"edits": edits, **level.scores()} for edits, level in enumerate(levels)]
    edits = [level.edit for level in levels if level.edit]
    record: dict[str, Any] = {
        "by_edits": rows,
        "edits_used": [
            {"stack": each.stack, "lower": each.lower.names, "upper": each.upper.names, "gain": each.gain}
            for each in edits
        ],
        "matches": [
            {"predicted": ours.names, "truth": theirs.names, **alike._asdict()}
            for ours, theirs, alike in levels[-1].matches
        ],
    }
    if out:
        files.write_json(out / f"{id}.json", rows)
        if settings.images:
            from validate_layout.extras.layers.drawing import curve, matched_layers

            pictures = {"matches": matched_layers(levels), "curve": curve(rows)}
            record["pictures"] = {name: str(out / f"{id}-{name}.png") for name in pictures}
            for name, pixels in pictures.items():
                write_png(Path(record["pictures"][name]), pixels)
    return record
