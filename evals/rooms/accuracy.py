"""Measures the verdict on a labelled pairs file, beside grey SSIM and edge IoU.

python -m evals.rooms.accuracy PAIRS [--sheet mistakes.png]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from evals.rooms.labelled import LabelledPair, read_labelled
from evals.rooms.scores import gated, judged, table
from validate_layout import check
from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo, write_png
from validate_layout.measure import classic
from validate_layout.measure.pair import measure, study
from validate_layout.model.measurement import Measurement, verdict_of

TILE, COLUMNS = (640, 400), 3


@dataclass(frozen=True)
class Outcome:
    measurement: Measurement
    ssim: float
    edge_iou: float
    tile: Pixels | None  # of a wrong verdict


def run_pair(pair: LabelledPair) -> Outcome:
    reference, render = read_photo(pair.reference).pixels, read_photo(pair.render).pixels
    studies = study(reference), study(render)
    measurement = measure(*studies)
    plain = classic.compare(
        classic.layers(cv2.resize(reference, render.shape[1::-1])), classic.layers(render)
    )
    is_wrong = verdict_of(measurement.score) == ("PASS" if pair.changed else "FAIL")
    tile = _tile(np.asarray(check(reference, render).picture()), pair) if is_wrong else None
    return Outcome(measurement, plain.ssim, plain.edge_iou, tile)


def _tile(picture: Pixels, pair: LabelledPair) -> Pixels:
    zoom = min(TILE[0] / picture.shape[1], (TILE[1] - 24) / picture.shape[0])
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    tile = np.full((TILE[1], TILE[0], 3), 255, np.uint8)
    tile[24 : 24 + small.shape[0], : small.shape[1]] = small
    label = f"{pair.id}: labelled {'changed' if pair.changed else 'kept'}"
    return cv2.putText(tile, label, (6, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)


def contact_sheet(tiles: list[Pixels]) -> Pixels:
    padded = tiles + [np.full_like(tiles[0], 255)] * (-len(tiles) % COLUMNS)
    return np.vstack([np.hstack(padded[first : first + COLUMNS]) for first in range(0, len(padded), COLUMNS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument(
        "--sheet", type=Path, default=Path("mistakes.png"), help="where the wrong verdicts are drawn"
    )
    args = parser.parse_args()
    try:
        pairs = read_labelled(args.pairs)
        with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
            outcomes = list(pool.map(run_pair, pairs))
    except InputError as error:
        parser.exit(2, f"error: {error}\n")
    columns = {
        "layout verdict": judged(pairs, [outcome.measurement for outcome in outcomes]),
        "grey SSIM at 0.70": gated(pairs, [outcome.ssim for outcome in outcomes], 0.70),
        "edge IoU at 0.15": gated(pairs, [outcome.edge_iou for outcome in outcomes], 0.15),
    }
    sources = [pair.source for pair in pairs]
    print(f"{len(pairs)} pairs, {sum(pair.changed for pair in pairs)} changed, {len(set(sources))} sources")
    print(table(columns, sources), end="\n\n")
    counts = Counter(
        (pair.kind, verdict_of(outcome.measurement.score))
        for pair, outcome in zip(pairs, outcomes, strict=True)
    )
    for kind in dict.fromkeys(pair.kind for pair in pairs if pair.kind):
        print(
            f"{kind:18}", *(f"{counts[kind, verdict]:3} {verdict}" for verdict in ("PASS", "REVIEW", "FAIL"))
        )
    if tiles := [outcome.tile for outcome in outcomes if outcome.tile is not None]:
        write_png(args.sheet, contact_sheet(tiles))
        print(f"{len(tiles)} wrong verdicts: {args.sheet}")


if __name__ == "__main__":
    main()
