"""Holds a command's answers against those of a reference program."""

import json
import math
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evals.speed.harness import script


def json_lines(name: str, *words: str | Path) -> list[dict[str, Any]]:
    done = subprocess.run([*script(name, *words), "--json"], capture_output=True, encoding="utf-8")
    if not done.stdout:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def largest_gap(expected: Any, ours: Any) -> float:
    """Over all expected numbers; infinite where anything else differs. We may say more than is expected."""
    if isinstance(expected, dict) and isinstance(ours, dict):
        gaps = (largest_gap(value, ours.get(name, NotImplemented)) for name, value in expected.items())
        return max(gaps, default=0)
    if isinstance(expected, list) and isinstance(ours, list) and len(expected) == len(ours):
        return max(map(largest_gap, expected, ours), default=0)
    if isinstance(expected, int | float) and isinstance(ours, int | float):
        return abs(expected - ours)
    if isinstance(expected, str) and isinstance(ours, str):
        return 0 if expected in ours else math.inf
    return 0 if expected is None and ours is None else math.inf


def report_gaps(expected_file: Path, ours: Mapping[str, Any], tolerance: float) -> int:
    """Prints each case that misses, and a summary. Returns the exit status."""
    expected = json.loads(expected_file.read_text(encoding="utf-8"))
    gaps = {id: largest_gap(answer, ours.get(id)) for id, answer in expected.items()}
    missed = [id for id, gap in gaps.items() if gap > tolerance]
    for id in missed:
        print(f"{id}: off by {gaps[id]:.2g}\n  expected {expected[id]}\n  got {ours.get(id)}")
    print(
        f"{len(gaps) - len(missed)} of {len(gaps)} within {tolerance:g}; largest gap {max(gaps.values()):.2g}"
    )
    return int(bool(missed))
