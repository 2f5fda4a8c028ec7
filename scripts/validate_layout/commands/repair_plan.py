"""Check a floor plan against its brief, find the nearest plan that works, and say how far that is."""

import argparse
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.extras.plans.repair.run import MODES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("brief", type=Path, metavar="BRIEF", help="the lot and its dwellings, as JSON")
    parser.add_argument("proposal", type=Path, metavar="PROPOSAL", help="the rooms, as JSON")
    parser.add_argument("--check", action="store_true", help="say what is wrong, and repair nothing")
    parser.add_argument(
        "--mode",
        choices=MODES,
        default="full",
        help="light only moves walls; full (default) may rearrange rooms",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save the repaired plan and the drawings here"
    )
    parser.add_argument("--json", action="store_true", help="print the result, plan included, as one line")


def run(args: argparse.Namespace) -> int:
    from validate_layout.extras.plans import results
    from validate_layout.extras.plans.run import judge_files

    try:
        record = judge_files(args.brief, args.proposal, None if args.check else args.mode, args.out)
    except InputError as error:
        if args.json:
            console.emit({"id": args.proposal.stem, "error": str(error)})
        raise
    if args.json:
        console.emit(record)
    else:
        print(results.summary(record))
        if not args.out and record.get("evaluations", 0) > 1:
            console.tell("Nothing was saved. Add --out DIR for the repaired plan and its drawings.")
    return console.EXIT_OK if record["feasible"] else console.EXIT_FAIL
