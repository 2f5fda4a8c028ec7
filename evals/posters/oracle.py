"""Checks our numbers against those of RALF's metric functions.

python -m evals.posters.oracle FOLDER

FOLDER holds `<id>.json` layouts with their pictures, and `expected.json` (the metrics by id).
"""

import argparse
from pathlib import Path

from evals.answers import json_lines, report_gaps

TOLERANCE = 1e-5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    expected = parser.parse_args().folder / "expected.json"
    layouts = sorted(set(expected.parent.glob("*.json")) - {expected})
    return report_gaps(
        expected, {line["id"]: line for line in json_lines("eval_posters", *layouts)}, TOLERANCE
    )


if __name__ == "__main__":
    raise SystemExit(main())
