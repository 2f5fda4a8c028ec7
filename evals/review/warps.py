"""Makes faults by construction: warps the render of a kept pair at the boxes that its look gave.

    python -m evals.review.warps PAIRS WORK OUT

WORK holds the answered packets of PAIRS (see `review.py test --out`). OUT gets the warped renders and a
pairs file. A warp of 5% is the control: it is less than image models drift, and must pass.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from validate_layout import Element
from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box, union
from validate_layout.common.files import write_text
from validate_layout.common.pictures import read_photo
from validate_layout.common.png import write_png
from validate_layout.run.trial.by_packets import advance
from validate_layout.run.trial.labelled import read_labelled

# How far an opening's two sides move, in shares of its width, toward the side that has more room.
WARPS = {"narrower": (0, -0.25), "wider": (0, 0.3), "slid": (0.3, 0.3), "control": (0, 0.05)}
FLOOR_RISE = 0.1  # of the picture's height
FADE = 0.1  # of the picture: the warp dies away over this distance, so that it leaves no seam


def moved_sides(picture: Pixels, box: Box, moves: tuple[float, float]) -> Pixels:
    """The left and right sides move by these fractions of the picture; the wall beside them gives way."""
    left, top, right, bottom = box
    new = [left + moves[0], right + moves[1]]
    fixed = max(min(left, new[0]) - FADE, 0), min(max(right, new[1]) + FADE, 1)
    height, width = picture.shape[:2]
    x, y = (np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height
    pull = np.interp(x, [fixed[0], *new, fixed[1]], [0, -moves[0], -moves[1], 0])
    reach = np.interp(y, [top - FADE, top, bottom, bottom + FADE], [0, 1, 1, 0])
    return _pulled(picture, np.outer(reach, pull) * width, 0)


def raised_floor(picture: Pixels, foot: float) -> Pixels:
    """The foot of the walls, at this share of the height, rises; what is well above it stays."""
    height, width = picture.shape[:2]
    y = (np.arange(height) + 0.5) / height
    pull = np.interp(y, [foot - 2.5 * FLOOR_RISE, foot - FLOOR_RISE, 1], [0, FLOOR_RISE, 0])
    return _pulled(picture, 0, np.outer(pull, np.ones(width)) * height)


def _pulled(picture: Pixels, across: np.ndarray | int, down: np.ndarray | int) -> Pixels:
    x, y = np.meshgrid(np.arange(picture.shape[1]), np.arange(picture.shape[0]))
    maps = (x + across).astype(np.float32), (y + down).astype(np.float32)
    return cv2.remap(picture, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def versions(render: Pixels, elements: Sequence[Element]) -> Iterator[tuple[str, Pixels, Box]]:
    """Each kind of warp that the room has a place for, with the changed place on the reference."""
    boxed = [
        (element, element.render_box)
        for element in elements
        if element.state == "both" and element.render_box
    ]
    openings = [
        (element, box)
        for element, box in boxed
        if element.kind in ("window", "door", "opening")
        and 0.08 < box[2] - box[0] < 0.5
        and 0.03 < box[0] < box[2] < 0.97
    ]
    if not openings:
        return
    element, box = max(openings, key=lambda each: each[1][2] - each[1][0])
    width, to_the_right = box[2] - box[0], box[0] < 1 - box[2]
    for kind, (near, far) in WARPS.items():
        moves = (near * width, far * width) if to_the_right else (-far * width, -near * width)
        left, top, right, bottom = element.box
        yield (
            kind,
            moved_sides(render, box, moves),
            union(element.box, (left + moves[0], top, right + moves[1], bottom)),
        )
    feet = [box[3] for element, box in boxed if element.kind == "corner" and 0.5 < box[3] < 0.9]
    if feet:
        foot = float(np.median(feet))
        yield "floor raised", raised_floor(render, foot), (0, foot - 2.5 * FLOOR_RISE, 1, foot)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("pairs", "work", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument(
        "--rooms", type=int, default=20, help="how many rooms at most; one render of each is taken"
    )
    args = parser.parse_args()
    cases = advance(
        [pair for pair in read_labelled(args.pairs) if pair.right.get("redesign") == "PASS"], args.work
    ).tried
    random.Random(0).shuffle(cases)
    lines = []
    rooms: set[Path] = set()
    for case in cases:
        pair, result = case.pair, case.results["redesign"]
        if (
            len(rooms) == args.rooms
            or pair.reference in rooms
            or result.framing.kind not in ("same", "reframed")
        ):
            continue
        for kind, pixels, box in versions(read_photo(pair.render).pixels, result.elements):
            rooms.add(pair.reference)
            name = f"{pair.id}-{kind.replace(' ', '-')}"
            write_png(args.out / f"{name}.png", pixels)
            label = (
                {"shell": "kept"} if kind == "control" else {"shell": "changed", "changes": [{"box": box}]}
            )
            files = {
                "reference": str(pair.reference),
                "render": f"{name}.png",
            }
            lines.append(json.dumps({"id": name, **files, **label, "kind": kind, "of": pair.of}) + "\n")
    write_text(args.out / "manifest.jsonl", "".join(lines))
    print(f"{len(lines)} pairs of {len(rooms)} rooms in {args.out}")


if __name__ == "__main__":
    main()
