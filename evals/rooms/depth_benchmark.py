"""Verdicts with and without depth, on pairs that `evals.rooms.generate` wrote.

python -m evals.rooms.depth_benchmark FOLDER/manifest-depth.jsonl...
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from evals.rooms.cases import OTHERS
from evals.rooms.opinion import opinion_of
from validate_layout.common.files import read_text
from validate_layout.common.pictures import read_photo
from validate_layout.measure.depth.file import read_depth
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import study

SIDES = ("reference", "render")


@dataclass(frozen=True)
class Outcome:
    id: str
    faulty: bool
    verdicts: tuple[str, str]  # from the pictures, and with depth
    seconds: tuple[float, float]  # of CPU: the pictures, and what depth adds


def judge(row: dict[str, Any], folder: Path) -> Outcome:
    reference, render = (read_photo(folder / row[side]).pixels for side in SIDES)
    reference_depth, render_depth = (read_depth(folder / row[f"{side}_depth"]) for side in SIDES)
    start = time.process_time()
    studies = study(reference), study(render)
    studied = time.process_time()
    alone = measure_layout(*studies)
    middle = time.process_time()
    both = measure_layout(*studies, depth=(reference_depth, render_depth))
    seconds = (middle - start, time.process_time() - middle - (middle - studied))
    return Outcome(
        row["id"], row["shell"] == "changed", (opinion_of(alone).verdict, opinion_of(both).verdict), seconds
    )


def table(outcomes: list[Outcome]) -> str:
    rows = {
        "faults that PASS": ([o for o in outcomes if o.faulty], "PASS"),
        "faithful rooms that FAIL": ([o for o in outcomes if not o.faulty], "FAIL"),
        "left to REVIEW": (outcomes, "REVIEW"),
    }
    lines = ["| | pictures only | with depth |", "|---|---|---|"]
    for title, (group, verdict) in rows.items():
        counts = [sum(o.verdicts[column] == verdict for o in group) for column in range(2)]
        cells = (f"{n / max(len(group), 1):.1%} ({n} of {len(group)})" for n in counts)
        lines.append(f"| {title} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="+")
    parser.add_argument(
        "--list", action="store_true", help="name each pair that depth leaves wrong or undecided"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for manifest in args.manifests:
        rows = map(json.loads, read_text(manifest).splitlines())
        outcomes = [judge(row, manifest.parent) for row in rows if row.get("kind") not in OTHERS]
        print(f"{manifest}\n\n{table(outcomes)}\n")
        pictures, depth = np.median([outcome.seconds for outcome in outcomes], axis=0)
        print(f"Depth adds {depth / pictures:.0%} to the CPU time of a pair ({depth * 1000:.0f} ms).\n")
        for outcome in outcomes if args.list else ():
            if outcome.verdicts[1] != ("FAIL" if outcome.faulty else "PASS"):
                print(outcome.id, *outcome.verdicts)


if __name__ == "__main__":
    main()
