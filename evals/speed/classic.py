"""The classic layout check, written plainly: the baseline for our speed and the oracle for our numbers.

python evals/speed/classic.py REFERENCE RENDER... --out DIR
"""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np
from skimage.metrics import structural_similarity


def classic_check(reference_file: Path, render_file: Path, out: Path) -> dict[str, float]:
    """Writes the five diff pictures and returns the three numbers."""
    after = cv2.imread(str(render_file))
    before = cv2.resize(cv2.imread(str(reference_file)), after.shape[1::-1])
    greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (before, after)]

    similarity, local_similarity = structural_similarity(*greys, full=True)
    change = cv2.cvtColor(cv2.absdiff(before, after), cv2.COLOR_BGR2GRAY)
    old_edges, new_edges = (cv2.Canny(cv2.GaussianBlur(grey, (5, 5), 0), 50, 150) for grey in greys)

    def save(kind: str, picture: np.ndarray) -> None:
        cv2.imwrite(str(out / f"diff_{render_file.stem}_{kind}.png"), picture)

    out.mkdir(parents=True, exist_ok=True)
    save("ssim_heatmap", cv2.applyColorMap((255 * (1 - local_similarity)).astype(np.uint8), cv2.COLORMAP_JET))
    save("pixel", cv2.applyColorMap(cv2.normalize(change, None, 0, 255, cv2.NORM_MINMAX), cv2.COLORMAP_HOT))
    save("side_by_side", np.concatenate([before, after], axis=1))
    save("overlay", cv2.addWeighted(before, 0.5, after, 0.5, 0))
    save("edges", np.dstack([np.zeros_like(old_edges), old_edges, new_edges]))

    in_either = int(np.count_nonzero(old_edges | new_edges))
    return {
        "ssim_score": round(float(similarity), 4),
        "edge_iou": round(float(np.count_nonzero(old_edges & new_edges) / max(in_either, 1)), 4),
        "pixels_changed_pct": round(100 * float((change > 30).mean()), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("renders", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    for render in args.renders:
        print(json.dumps({"id": render.stem, **classic_check(args.reference, render, args.out)}))


if __name__ == "__main__":
    main()
