"""Verdicts on generated rooms with and without depth: python -m evals.rooms.depth_benchmark"""

import argparse
import time
from dataclasses import dataclass, replace

import numpy as np

from evals.rooms.cases import FAITHFUL, FAULTS, make_case
from evals.rooms.estimator import estimated_depths
from evals.rooms.generate import seed_range
from validate_layout.rooms.measure import measure, study
from validate_layout.rooms.read.depth.file import depth_map
from validate_layout.rooms.verdict.with_depth import with_depth


@dataclass(frozen=True)
class Outcome:
    id: str
    faulty: bool
    verdicts: tuple[str, str, str]  # from the pictures, with depth, and from depth's findings alone
    seconds: tuple[float, float]  # of CPU: the pictures, and what depth adds


def judge(seed: int, kind: str) -> Outcome:
    case = make_case(seed, kind)
    reference_depth, render_depth = map(depth_map, estimated_depths(case))
    start = time.process_time()
    studies = study(case.reference.pixels), study(case.render.pixels)
    alone = measure(*studies)
    middle = time.process_time()
    both = with_depth(alone, reference_depth, render_depth, studies=studies)
    seconds = (middle - start, time.process_time() - middle)
    trusting = replace(alone, verdict="PASS", findings=())
    depth_only = with_depth(trusting, reference_depth, render_depth, studies=studies)
    return Outcome(case.id, kind in FAULTS, (alone.verdict, both.verdict, depth_only.verdict), seconds)


def table(outcomes: list[Outcome]) -> str:
    rows = {
        "faults that PASS": ([o for o in outcomes if o.faulty], "PASS"),
        "faithful rooms that FAIL": ([o for o in outcomes if not o.faulty], "FAIL"),
        "left to REVIEW": (outcomes, "REVIEW"),
    }
    lines = ["| | pictures only | with depth | depth's findings alone |", "|---|---|---|---|"]
    for title, (group, verdict) in rows.items():
        counts = [sum(o.verdicts[column] == verdict for o in group) for column in range(3)]
        lines.append(
            f"| {title} | " + " | ".join(f"{n / len(group):.1%} ({n} of {len(group)})" for n in counts) + " |"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default=range(100, 110), metavar="A:B")
    parser.add_argument(
        "--list", action="store_true", help="name each pair that depth leaves wrong or undecided"
    )
    args = parser.parse_args()
    outcomes = [judge(seed, kind) for seed in args.seeds for kind in (*FAITHFUL, *FAULTS)]
    print(table(outcomes))
    pictures, depth = np.median([outcome.seconds for outcome in outcomes], axis=0)
    print(f"\nDepth adds {depth / pictures:.0%} to the CPU time of measuring a pair ({depth * 1000:.0f} ms).")
    for outcome in outcomes if args.list else ():
        if outcome.verdicts[1] != ("FAIL" if outcome.faulty else "PASS"):
            print(outcome.id, *outcome.verdicts)


if __name__ == "__main__":
    main()
