"""Measures `fix`: which route it takes, and how well its masks cover a change.

    python -m evals.fix.report [--real PAIRS WORK]

PAIRS is a labelled pairs file in JSON Lines, whose rows have `changes`, each with a `box`. WORK is the folder
in which `review.py test --pairs PAIRS --out WORK` had it looked at. Generated rooms are always included.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from evals.fix.rooms import KINDS, scripted_look
from evals.rooms.cases import make_case
from evals.rooms.generate import seed_range
from validate_layout import Result
from validate_layout.case import Case
from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box
from validate_layout.common.pictures import read_photo
from validate_layout.common.sources import source_of
from validate_layout.fix.places import mask_over
from validate_layout.fix.remedy import remedy_for
from validate_layout.model.frames import carried, trusted_alignment
from validate_layout.model.question import Question
from validate_layout.run.trial.by_packets import advance
from validate_layout.run.trial.labelled import read_labelled
from validate_layout.store.store import Store
from validate_layout.verdict.decide import decide

ENOUGH, MOST_AREA = 0.9, 3
ROUTES = ("render again", "inpaint", "draft")
COLUMNS = ("failed", *ROUTES, "masks scored", f"cover {ENOUGH:.0%}", f"and at most {MOST_AREA} times")


@dataclass(frozen=True)
class Faulty:
    group: str
    photo: Pixels
    render: Pixels
    result: Result
    changes: list[Box]  # on the photo; only the scoring reads them


def real(pairs: Path, work: Path) -> Iterator[Faulty]:
    rows = {row["id"]: row for row in map(json.loads, filter(None, files.read_text(pairs).split("\n")))}
    changed = [pair for pair in read_labelled(pairs) if pair.right.get("redesign") == "FAIL"]
    for tried in advance(changed, work).tried:
        photo, render = (read_photo(path).pixels for path in (tried.pair.reference, tried.pair.render))
        changes = [tuple(each["box"]) for each in rows[tried.pair.id].get("changes", ()) if each.get("box")]
        yield Faulty("real", photo, render, tried.results["redesign"], changes)


def generated(seeds: range) -> Iterator[Faulty]:
    for case in (make_case(seed, kind) for seed in seeds for kind in KINDS):
        photo, render = case.reference.pixels, case.render.pixels
        pair = Case(source_of(photo, "the photo"), source_of(render, "the render"), Question(), Store())
        result = decide(pair.measurement, [scripted_look(case)], [], Question())
        yield Faulty("generated", photo, render, result, [case.changes[0].box])


def table(cases: Iterable[Faulty]) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        if case.result.overall == "FAIL":
            counts[case.group].update(_columns_of(case))
    rows = [[group, *(str(count[column]) for column in COLUMNS)] for group, count in counts.items()]
    return "\n".join(
        f"| {' | '.join(row)} |" for row in (["", *COLUMNS], ["---"] * (len(COLUMNS) + 1), *rows)
    )


def _columns_of(case: Faulty) -> list[str]:
    """A mask is scored only where the labelled boxes can be carried over to the render."""
    remedy, alignment = remedy_for(case.result, case.photo, case.render), trusted_alignment(case.result)
    if not (remedy.mask and alignment and case.changes):
        return ["failed", remedy.route]
    mask = np.asarray(remedy.mask) > 0
    change = mask_over((carried(box, alignment) for box in case.changes), remedy.mask.size, margin=0)
    covers, is_small = mask[change].mean() >= ENOUGH, mask.sum() <= MOST_AREA * change.sum()
    hits = zip(COLUMNS[-3:], (True, covers, covers and is_small), strict=True)
    return ["failed", remedy.route, *(column for column, is_hit in hits if is_hit)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--real", type=Path, nargs=2, metavar=("PAIRS", "WORK"))
    parser.add_argument("--seeds", type=seed_range, default=range(200, 212), metavar="A:B")
    args = parser.parse_args()
    print(table(chain(generated(args.seeds), real(*args.real) if args.real else ())))


if __name__ == "__main__":
    main()
