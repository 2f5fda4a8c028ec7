"""Checks our numbers against LayerD's.

python -m evals.layers.oracle FOLDER

FOLDER holds `<id>/pred/`, `<id>/truth/` and `expected.json` (the rows by id).
"""

import argparse
from pathlib import Path

from evals.answers import json_lines, report_gaps

TOLERANCE = 1e-5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    ours = {
        predicted.parent.name: json_lines("eval_layers", predicted, predicted.with_name("truth"))[0].get(
            "by_edits"
        )
        for predicted in folder.glob("*/pred")
    }
    return report_gaps(folder / "expected.json", ours, TOLERANCE)


if __name__ == "__main__":
    raise SystemExit(main())
