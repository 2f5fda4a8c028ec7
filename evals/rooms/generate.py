"""Writes known-answer pairs and their manifests: python -m evals.rooms.generate OUT --seeds 0:8"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from PIL import Image

from evals.rooms.cases import KINDS, SIZE, Case, make_case
from evals.rooms.estimator import estimated_depths


def seed_range(text: str) -> range:
    first, end = text.split(":")
    return range(int(first), int(end))


def picture_size(text: str) -> tuple[int, int]:
    width, height = text.split("x")
    return int(width), int(height)


def write_case(case: Case, folder: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """Saves the four files, and returns the manifest's line and the names of the depth files."""
    pictures, depths = {}, {}
    shots = {"reference": case.reference, "render": case.render}
    for (side, shot), depth in zip(shots.items(), estimated_depths(case), strict=True):
        pictures[side], depths[f"{side}_depth"] = f"{case.id}-{side}.jpg", f"{case.id}-{side}-depth.png"
        Image.fromarray(shot.pixels).save(folder / pictures[side], quality=92)
        Image.fromarray(depth).save(folder / depths[f"{side}_depth"], compress_level=1)
    changes = [asdict(change) for change in case.changes]
    source = f"generated/{case.id}"  # no two cases share a room
    return {
        "id": case.id,
        **pictures,
        "shell": case.shell,
        "changes": changes,
        "source": source,
        "kind": case.kind,
    }, depths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seeds", type=seed_range, default=range(8), metavar="A:B", help="B is left out")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND")
    parser.add_argument("--size", type=picture_size, default=SIZE, metavar="WIDTHxHEIGHT")
    parser.add_argument("--spare", action="store_true", help="flat, muted paint and only low furniture")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    written = [
        write_case(make_case(seed, kind, args.size, spare=args.spare), args.out)
        for seed in args.seeds
        for kind in args.kinds
    ]
    manifests = {
        "manifest.jsonl": [line for line, _ in written],
        "manifest-depth.jsonl": [line | depths for line, depths in written],
    }
    for name, lines in manifests.items():
        (args.out / name).write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    print(f"{len(written)} pairs in {args.out}")


if __name__ == "__main__":
    main()
