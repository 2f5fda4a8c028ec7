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
from evals.rooms.opinion import opinion_of
from evals.rooms.scores import gated, judged, table
from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import write_png
from validate_layout.common.sources import source_of
from validate_layout.measure.measure import measure
from validate_layout.verdict.measured import Opinion

PANEL, COLUMNS = (360, 256), 3


@dataclass(frozen=True)
class Outcome:
    opinion: Opinion
    ssim: float
    edge_iou: float
    tile: Pixels | None  # of a wrong verdict


def run_pair(pair: LabelledPair) -> Outcome:
    files = source_of(pair.reference, "the photo"), source_of(pair.render, "the render")
    measured = measure(*files, (files[0].sha256(), files[1].sha256()))
    opinion = opinion_of(measured.measurement)
    is_wrong = opinion.verdict == ("PASS" if pair.changed else "FAIL")
    tile = _tile(measured.shown, opinion, pair) if is_wrong else None
    return Outcome(opinion, measured.measurement.ssim, measured.measurement.edge_iou, tile)


def _tile(pictures: tuple[Pixels, Pixels], opinion: Opinion, pair: LabelledPair) -> Pixels:
    """Both pictures under the label, with the findings boxed on the photo."""
    photo, render = (cv2.resize(picture, PANEL, interpolation=cv2.INTER_AREA) for picture in pictures)
    for finding in opinion.findings:
        corners = np.rint(np.multiply(finding.box, PANEL * 2)).astype(int).tolist()
        cv2.rectangle(photo, corners[:2], corners[2:], (220, 30, 30), 2)
    tile = np.pad(np.hstack([photo, render]), ((24, 0), (0, 8), (0, 0)), constant_values=255)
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
        "layout verdict": judged(pairs, [outcome.opinion for outcome in outcomes]),
        "grey SSIM at 0.70": gated(pairs, [outcome.ssim for outcome in outcomes], 0.70),
        "edge IoU at 0.15": gated(pairs, [outcome.edge_iou for outcome in outcomes], 0.15),
    }
    sources = [pair.source for pair in pairs]
    print(f"{len(pairs)} pairs, {sum(pair.changed for pair in pairs)} changed, {len(set(sources))} sources")
    print(table(columns, sources), end="\n\n")
    counts = Counter(
        (pair.kind, outcome.opinion.verdict) for pair, outcome in zip(pairs, outcomes, strict=True)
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
