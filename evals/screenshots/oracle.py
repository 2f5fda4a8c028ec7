"""Checks our numbers against those of visual-parity-diff.mjs.

python -m evals.screenshots.oracle FOLDER

FOLDER holds `reference/`, `candidate/`, `crops.json` and `expected.json` (flat results by id).
"""

import argparse
import tempfile
from pathlib import Path

from evals.answers import json_lines, report_gaps

TOLERANCE = 2e-5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as out:
        words = [folder / "reference", folder / "candidate", "--crops", folder / "crops.json", "--out", out]
        ours = {line["id"]: line for line in json_lines("compare_screenshots", *words)}
    return report_gaps(folder / "expected.json", ours, TOLERANCE)


if __name__ == "__main__":
    raise SystemExit(main())
