"""A whole run: one design, or a data set laid out as LayerD's are."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from validate_layout.common import console, files
from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name
from validate_layout.common.folders import pictures_under
from validate_layout.common.pictures import picture_size, write_png
from validate_layout.extras.layers.evaluate import Design, Rows, Settings, aggregate, evaluate
from validate_layout.extras.layers.stacks import layer_files

_HOLDS_LAYERS = "holds the layers; pictures written there would be read as layers"
_WORTH_PROCESSES = 8
_BYTES_PER_LAYER_PIXEL = 24  # the layer, its masks and its merges


def score_folders(predicted: Path, truth: Path, settings: Settings, jobs: int | None, as_json: bool) -> int:
    for folder in (predicted, truth):
        if not folder.is_dir():
            raise InputError.about(
                folder, "is a file, not a folder of layers" if folder.exists() else "no such folder"
            )
    if settings.out and settings.out.resolve() in (predicted.resolve(), truth.resolve()):
        raise InputError.about(settings.out, _HOLDS_LAYERS)
    is_set = bool(_subfolders(predicted) & _subfolders(truth)) and not (
        layer_files(predicted) and layer_files(truth)
    )
    designs, skipped = (
        _designs(predicted, truth) if is_set else ([Design(_name(predicted), predicted, truth)], 0)
    )
    for folder in (predicted, truth):
        _warn_of_unscored(folder, is_set)
    if settings.out:
        _guard(settings.out, designs)

    done, failed = [], 0
    jobs = jobs or (1 if len(designs) < _WORTH_PROCESSES else None)
    for design, outcome in run_batch(
        partial(evaluate, settings), designs, jobs=jobs, memory_of=_memory_of, unit="design"
    ):
        if isinstance(outcome, Failure):
            failed += 1
            console.tell(f"error: {console.printable(outcome.message)}")
            result: dict[str, Any] = {"schema": 1, "id": design.id, "error": outcome.message}
        else:
            result = outcome
            done.append(result)
            for message in result["warnings"]:
                console.warn(message)
        if as_json:
            console.emit(result)
        elif done and not is_set:
            print("\n  ".join(map(console.printable, _describe(result))))

    levels = aggregate([each["by_edits"] for each in done])
    text_levels = aggregate([each["text"]["by_edits"] for each in done if each["text"]])
    if settings.out and done:
        _save_set(levels, settings.out, is_set and settings.images)
        if text_levels:
            _save_set(text_levels, settings.out / "text", is_set and settings.images)
    if is_set:
        summary = {
            "scored": len(done),
            "skipped": skipped + failed,
            "aggregated": levels,
            "text": text_levels,
        }
        _show_set(summary, as_json)
    return console.EXIT_ERROR if failed or not done else console.EXIT_OK


def _designs(predicted: Path, truth: Path) -> tuple[list[Design], int]:
    """The designs to score, and how many are skipped, as LayerD skips them."""
    designs = []
    ids = sorted(_subfolders(predicted) | _subfolders(truth), key=lambda id: (files.natural_key(id), id))
    for id in ids:
        for folder in (predicted / id, truth / id):
            if _has_too_few(folder):
                console.warn(
                    f"skipped {id}: {folder} {'has under 2 layers' if folder.exists() else 'is missing'}"
                )
                break
        else:
            designs.append(Design(id, predicted / id, truth / id))
    return designs, len(ids) - len(designs)


def _has_too_few(folder: Path) -> bool:
    try:
        return len(layer_files(folder)) < 2
    except InputError:  # if something is there, scoring it gives the error line
        return not folder.is_symlink() and not folder.is_dir()


def _warn_of_unscored(folder: Path, is_set: bool) -> None:
    if is_set:
        for path in pictures_under(folder, deep=False).pictures:
            console.warn(f"{path}: left out, as it is in no design's folder")
    elif names := sorted(_subfolders(folder)):
        console.warn(f"{folder}: it is scored as one design, without its subfolders {', '.join(names)}")


def _guard(out: Path, designs: list[Design]) -> None:
    stacks = {os.path.realpath(folder) for design in designs for folder in (design.predicted, design.truth)}
    for folder in (out, out / "text"):
        if os.path.realpath(folder) in stacks:
            raise InputError.about(folder, _HOLDS_LAYERS)
        for name in ("aggregated_scores", *(design.id for design in designs)):  # names that anyone might use
            path = folder / f"{name}.json"
            if path.is_file() and "rgb_l1" not in files.read_text(path)[:300]:
                raise InputError.about(
                    path, "--out would replace this file, which is not ours; choose another folder"
                )


def _subfolders(folder: Path) -> set[str]:
    """A link that leads to no file counts too, so that it is named."""
    entries = (
        each for each in folder.iterdir() if not each.name.startswith(".") and not is_picture_name(each)
    )
    return {each.name for each in entries if not os.path.isfile(each)}  # noqa: PTH113


def _name(folder: Path) -> str:
    return folder.resolve().name or "design"


def _memory_of(design: Design) -> int:
    try:
        paths = layer_files(design.predicted) + layer_files(design.truth)
        width, height = picture_size(paths[-1])
    except (InputError, OSError):
        return 0  # the run itself reports it
    return width * height * len(paths) * _BYTES_PER_LAYER_PIXEL


def _save_set(levels: Rows, out: Path, draw: bool) -> None:
    files.write_json(out / "aggregated_scores.json", levels)
    if draw:
        from validate_layout.extras.layers.drawing import curve

        rows = [{name: level[f"avg_{name}"] for name in ("rgb_l1", "alpha_iou")} for level in levels]
        write_png(out / "aggregated_curve.png", curve(rows))


def _show_set(summary: dict[str, Any], as_json: bool) -> None:
    if as_json:
        console.tell(json.dumps({"schema": 1, "kind": "layer-summary", **summary}))
        return
    print("{scored:,} designs scored, {skipped:,} skipped".format(**summary))
    for title, levels in (("", summary["aggregated"]), ("text layers: ", summary["text"])):
        for level in levels:
            scores = "RGB L1 {avg_rgb_l1:.4f}  alpha IoU {avg_alpha_iou:.4f}".format(**level)
            print(f"  {title}edits {level['max_edits']}: {scores}  ({level['count']:,} got this far)")


def _describe(result: dict[str, Any]) -> list[str]:
    lines = [f"{result['id']}:", *_table(result)]
    if result["text"]:
        lines += ["Text layers:", *_table(result["text"])]
    lines += [
        f"Left out of the {side} stack: {', '.join(names)}"
        for side, names in result["left_out"].items()
        if names
    ]
    return lines


def _table(record: dict[str, Any]) -> list[str]:
    merges = [
        f"  merged {'+'.join(each['lower'])} with {'+'.join(each['upper'])} ({each['stack']})"
        for each in record["edits_used"]
    ]
    lines = [
        "edits {edits}: RGB L1 {rgb_l1:.4f}  alpha IoU {alpha_iou:.4f}".format(**row) + merge
        for row, merge in zip(record["by_edits"], ["", *merges], strict=True)
    ]
    return lines + [f"Picture: {path}" for path in record.get("pictures", {}).values()]
