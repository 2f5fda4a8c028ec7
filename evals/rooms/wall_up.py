"""Makes known answers out of real pairs, by painting over something with the wall around it.

    python -m evals.rooms.wall_up PAIRS OUT

PAIRS is a labelled pairs file of kept rooms, each with a box on the reference: an `opening`, whose loss
changes the shell, or a `decoration` such as a print or a mirror, whose loss does not. Painted over in the
render, the thing is removed; painted over in the reference, it is added.
"""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np

from evals.rooms.labelled import read_labelled
from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.pictures import read_photo, write_png
from validate_layout.measure.align.transform import project
from validate_layout.measure.pair import measure, study


def walled_up(picture: Pixels, corners: Floats) -> Pixels:
    """`corners` are fractions of the picture. The fill spreads inward from the wall round the hole."""
    height, width = picture.shape[:2]
    hole = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), (corners * [width, height]).astype(int), 1)
    reach = max(3, width // 60)
    rim = cv2.dilate(hole, np.ones((2 * reach + 1,) * 2, np.uint8)) > hole
    apart = np.linalg.norm(picture - np.median(picture[rim], axis=0), axis=2)
    wall = (rim & (apart <= np.percentile(apart[rim], 70))).astype(np.float32)[..., None]
    weighted = cv2.resize(np.dstack([picture * wall, wall]), (128, 128), interpolation=cv2.INTER_AREA)
    spread = sum(cv2.GaussianBlur(weighted, (0, 0), sigma) / sigma for sigma in (3, 8, 24))
    spread = cv2.resize(spread, (width, height))
    fill = spread[..., :3] / (spread[..., 3:] + 1e-12) + np.random.default_rng(0).normal(
        0, 1, (height, width, 1)
    )
    share = cv2.GaussianBlur(hole.astype(np.float32), (0, 0), reach / 4)[..., None]
    return np.clip(picture * (1 - share) + fill * share, 0, 255).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    lines = []
    for pair in read_labelled(args.pairs):
        box = pair.opening or pair.decoration
        if box is None:
            continue
        paths = {"reference": pair.reference.resolve(), "render": pair.render.resolve()}
        reference, render = (read_photo(path).pixels for path in paths.values())
        x0, y0, x1, y1 = box
        corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])
        homography = measure(study(reference), study(render)).homography
        edits = {
            "removed": ("render", walled_up(render, project(homography, corners))),
            "added": ("reference", walled_up(reference, corners)),
        }
        if pair.reference == pair.render:  # the two would be one pair, swapped
            del edits["removed"]
        for how, (side, pixels) in edits.items():
            name = f"{pair.id}-{how}"
            write_png(args.out / f"{name}.png", pixels)
            files = {key: str(path) for key, path in paths.items()} | {side: f"{name}.png"}
            label: dict[str, object] = {"shell": "kept", "kind": f"decoration_{how}"}
            if pair.opening:
                label = {"shell": "changed", "changes": [{"box": box}], "kind": f"opening_{how}"}
            lines.append(json.dumps({"id": name, **files, **label, "source": pair.source}) + "\n")
    (args.out / "manifest.jsonl").write_text("".join(lines), encoding="utf-8")
    print(f"{len(lines)} pairs in {args.out}")


if __name__ == "__main__":
    main()
