"""Measures `fix`: how well its masks cover a change, and how its drafts fare in a blind look.

    python -m evals.fix.report measure OUT [--real PAIRS LOOKS]
    python -m evals.review.agreement packets OUT/pairs.jsonl WORK    then have WORK/tasks answered
    python -m evals.fix.report score OUT WORK

PAIRS is a labelled pairs file, and LOOKS the folder in which evals.review.agreement had it looked at.
Generated rooms are always included.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from evals.fix.rooms import KINDS, scripted_look
from evals.review.agreement import answered, share
from evals.rooms.cases import make_case
from evals.rooms.generate import seed_range
from evals.rooms.wall_up import walled_up
from validate_layout import Result, check
from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box, area
from validate_layout.common.pictures import read_photo, write_png
from validate_layout.fix.places import mask_over
from validate_layout.fix.remedy import remedy_for
from validate_layout.look.views import carried, trusted_alignment
from validate_layout.model.review import Look, Review
from validate_layout.verdict.decide import decide

ENOUGH, MOST_AREA = 0.9, 3


@dataclass(frozen=True)
class Faulty:
    id: str
    group: str
    photo: Pixels
    render: Pixels
    result: Result
    changes: list[Box]  # on the render; only the scoring reads them


def real(pairs: Path, looks: Path) -> Iterator[Faulty]:
    for case in answered(pairs, looks):
        row, alignment = case.row, trusted_alignment(case.measured)
        if row["shell"] != "changed" or row.get("camera") not in ("same", "reframed"):
            continue
        changes = [tuple(change["box"]) for change in row["changes"] if change.get("box")]
        if row["camera"] == "reframed":
            if alignment is None:  # the labels can't be carried over to the render
                continue
            changes = [carried(box, np.array(alignment)) for box in changes]
        photo, render = (read_photo(pairs.parent / row[role]).pixels for role in ("reference", "render"))
        yield Faulty(row["id"], f"real, camera {row['camera']}", photo, render, case.verdict(), changes)


def walled_up_openings(pairs: Path, looks: Path) -> Iterator[Faulty]:
    """Kept renders with a window or door painted over, one for each photo. Its look is edited to match."""
    used = set()
    for case in answered(pairs, looks):
        row, result = case.row, case.verdict()
        if row["shell"] != "kept" or row["reference"] in used or not trusted_alignment(result):
            continue
        for element in result.elements:
            if element.kind in ("window", "door") and element.render_box and 0.01 < area(element.box) < 0.2:
                used.add(row["reference"])
                photo, render = (read_photo(pairs.parent / row[r]).pixels for r in ("reference", "render"))
                left, top, right, bottom = np.add(element.render_box, (-0.015, -0.015, 0.015, 0.015))
                render = walled_up(
                    render, np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
                )
                lost = Look("different", (replace(element, state="only in reference", render_box=None),))
                result = decide(case.measured, [Review(by="agent", look=lost).stamped()])
                yield Faulty(row["id"], "real, walled up", photo, render, result, [element.render_box])
                break


def generated(seeds: range) -> Iterator[Faulty]:
    for case in (make_case(seed, kind) for seed in seeds for kind in KINDS):
        pictures, changes = (case.reference.pixels, case.render.pixels), [case.changes[0].box]
        measured = check(*pictures)
        yield Faulty(f"{case.id}-measured", "generated, measured only", *pictures, measured, changes)
        looked_at = decide(measured, [scripted_look(case)])
        yield Faulty(case.id, "generated, scripted look", *pictures, looked_at, changes)


def measure(cases: Iterator[Faulty], out: Path) -> None:
    figures: dict[str, list[tuple[bool, ...]]] = defaultdict(list)
    rows = {}
    for case in cases:
        remedy = remedy_for(case.result, case.photo, case.render)
        change = mask_over(case.changes, (case.render.shape[1], case.render.shape[0]), margin=0)
        mask = np.zeros_like(change) if remedy.mask is None else remedy.mask
        covers, is_small = bool(mask[change].mean() >= ENOUGH), bool(mask.sum() <= MOST_AREA * change.sum())
        figures[case.group].append((covers, covers and is_small, remedy.draft is not None))
        if remedy.draft is not None:
            # One draft of each room, so that no room counts twice. The one without a look comes first.
            room = case.id.removesuffix("-measured")
            if room not in rows:
                names = {"reference": f"{room}-photo.png", "render": f"{room}-draft.png"}
                write_png(out / names["reference"], case.photo)
                write_png(out / names["render"], remedy.draft)
                rows[room] = {"id": room, **names, "shell": "kept", "kind": case.group}
    print(f"| | covers {ENOUGH:.0%} | and is at most {MOST_AREA} times its area | drafts offered |")
    print("|---|---|---|---|")
    for group, hits in figures.items():
        print(f"| {group} | {' | '.join(map(share, zip(*hits, strict=True)))} |")
    files.write_text(out / "pairs.jsonl", "".join(json.dumps(row) + "\n" for row in rows.values()))


def score(drafts: Path, work: Path) -> None:
    figures: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for case in answered(drafts / "pairs.jsonl", work):
        result = case.verdict()
        is_kept = result.looked and result.overall == "PASS"
        is_clean = result.looked and all(finding.kind != "artifact" for finding in result.findings)
        for group in (case.row["kind"], "all"):
            figures[group].append((is_kept, is_clean))
        if not (is_kept and is_clean):
            print(f"{case.row['id']}: {result.overall}. {' '.join(f.text for f in result.findings)}")
    print("| | shell kept | no artifact |\n|---|---|---|")
    for group, hits in sorted(figures.items()):
        print(f"| {group} | {' | '.join(map(share, zip(*hits, strict=True)))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("measure", "score"))
    parser.add_argument("out", type=Path, help="the folder for the drafts")
    parser.add_argument("work", type=Path, nargs="?", help="for score: where the drafts were looked at")
    parser.add_argument("--real", type=Path, nargs=2, metavar=("PAIRS", "LOOKS"))
    parser.add_argument("--seeds", type=seed_range, default=range(200, 212), metavar="A:B")
    args = parser.parse_args()
    if args.step == "measure":
        of_photos = [real(*args.real), walled_up_openings(*args.real)] if args.real else []
        measure(chain(generated(args.seeds), *of_photos), args.out)
    elif args.work:
        score(args.out, args.work)
    else:
        parser.error("score takes OUT and WORK")


if __name__ == "__main__":
    main()
