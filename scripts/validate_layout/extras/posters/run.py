"""A whole run: read, score, print, sum up."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from validate_layout.common import console, files
from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.errors import InputError
from validate_layout.common.outputs import guard_outputs
from validate_layout.common.tables import write_table
from validate_layout.extras.posters.evaluate import (
    CLASSICAL,
    PICTURE_ENDING,
    RESULT_ENDING,
    Settings,
    evaluate,
)
from validate_layout.extras.posters.model import Layout, Malformed
from validate_layout.extras.posters.read import layout_files
from validate_layout.extras.posters.saved import is_our_output
from validate_layout.extras.posters.summary import AVERAGED, Tally, describe_summary, judged_line, score_line

_MOST_TOLD = 20  # a longer run prints only its summary for a person
_WORTH_PROCESSES = 40  # layouts with pictures; boxes alone take less time than handing them over


def score_all(
    records: Sequence[Layout | Malformed],
    inputs: Sequence[Path],
    settings: Settings,
    jobs: int | None,
    as_json: bool,
) -> int:
    if settings.out:
        _guard(settings.out, [each for each in records if isinstance(each, Layout)], inputs)
        settings.out.mkdir(parents=True, exist_ok=True)
    tally, rows, told = Tally(), [], {CLASSICAL}
    for result in _results(records, settings, jobs):
        if "error" in result:
            tally.skip()
            console.tell(f"error: {console.printable(result['error'])}")
        else:
            tally.add(result)
            for message in sorted(set(result["warnings"]) - told):
                told.add(message)
                console.warn(message)
        if as_json:
            console.emit(result)
        elif "error" not in result and len(records) <= _MOST_TOLD:
            print("\n  ".join(map(console.printable, _describe(result))))
        if settings.out:
            rows.append({name: result.get(name) for name in ("id", *AVERAGED, "saliency", "error")})
    summary = tally.summary(settings.protocol)
    if summary["classical_saliency"]:
        console.warn(CLASSICAL)
    if len(records) > 1:
        if as_json:
            console.tell(json.dumps(summary))
        else:
            print("\n  ".join(describe_summary(summary)))
    if settings.out:
        files.write_json(settings.out / "summary.json", summary)
        write_table(settings.out / "scores.csv", list(rows[0]), rows)
    return console.EXIT_ERROR if summary["skipped"] else console.EXIT_OK


def _guard(out: Path, layouts: Sequence[Layout], inputs: Sequence[Path]) -> None:
    for path in (out / "summary.json", out / "scores.csv"):  # names that anyone might have used
        if path.exists() and not is_our_output(path):
            raise InputError.about(
                path, "--out would replace this file, which is not ours; choose another folder"
            )
    names = {name + ending for name in _file_names(layouts) for ending in (PICTURE_ENDING, RESULT_ENDING)}
    if replaced := {f"--out ({name})": out / name for name in names if (out / name).exists()}:
        read = [each for path in inputs for each in layout_files(path)]
        read += [path for each in layouts for path in (each.background, each.poster, *each.saliency) if path]
        guard_outputs(replaced, read)


def _results(
    records: Sequence[Layout | Malformed], settings: Settings, jobs: int | None
) -> Iterator[dict[str, Any]]:
    """In the input's order, with a line for each record that could not be scored."""
    layouts = [each for each in records if isinstance(each, Layout)]
    drawn = bool(settings.out and settings.images)
    heavy = sum(1 for each in layouts if drawn or each.background or each.saliency)
    tasks = list(zip(layouts, _file_names(layouts) if settings.out else [""] * len(layouts), strict=True))
    jobs = jobs or (1 if heavy < _WORTH_PROCESSES else None)
    outcomes = run_batch(partial(evaluate, settings), tasks, jobs=jobs, unit="layout")
    for record in records:
        if isinstance(record, Malformed):
            yield {"schema": 1, "id": record.id, "error": record.message}
        elif isinstance(outcome := next(outcomes)[1], Failure):
            yield {"schema": 1, "id": record.id, "error": f"{record.source}: {outcome.message}"}
        else:
            yield outcome
    next(outcomes, None)  # lets the workers and the progress bar finish


def _file_names(layouts: Sequence[Layout]) -> Iterator[str]:
    """Ids come from the input: they may hold slashes, or repeat."""
    taken: set[str] = set()
    copies: dict[str, int] = {}
    for layout in layouts:
        name = stem = re.sub(r"[^\w -]", "_", layout.id).encode()[:180].decode(errors="ignore")
        while name.casefold() in taken:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}-{copies[stem]}"
        taken.add(name.casefold())
        yield name


def _describe(result: dict[str, Any]) -> list[str]:
    lines = [f"{result['id']} ({result['protocol']}): {score_line(result)}"]
    if "review" in result:
        lines.append(judged_line(result))
    if result["inference_time"] is not None:
        lines.append(f"Inference time {result['inference_time']:.3g} s")
    for each in result["findings"]:
        lines.append(
            f"Principle {each['principle']}: {each['text']}" if each["principle"] else f"Note: {each['text']}"
        )
    if not result["findings"]:
        lines.append("No principle is broken." if result["element_count"] else "It has no elements.")
    if result["saliency"] is None:
        lines.append("Without a background, Read, Occ and principle 3 are not checked.")
    if "picture" in result:
        lines.append(f"Picture: {result['picture']}")
    return lines
