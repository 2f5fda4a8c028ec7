"""Check a floor plan against its brief, find the nearest plan that works, and say how far that is."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import read_json, write_json, write_text
from validate_layout.extras.plans import results
from validate_layout.extras.plans.check import check, missing_rooms
from validate_layout.extras.plans.drawing.sheet import draw, view_of
from validate_layout.extras.plans.fit import why_it_cannot_fit
from validate_layout.extras.plans.formats import parse_brief, parse_plan
from validate_layout.extras.plans.model import MAX_ROOMS, Brief, Room
from validate_layout.extras.plans.repair.run import MODES, repair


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
    try:
        record = _judge(args)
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


def _judge(args: argparse.Namespace) -> dict[str, Any]:
    brief = parse_brief(read_json(args.brief), str(args.brief))
    given = read_json(args.proposal)
    proposal = parse_plan(given, brief, str(args.proposal))
    if given.get("brief") is not None and str(given["brief"]) != brief.id:
        console.warn(f"{args.proposal}: it names the brief {given['brief']}, and was judged by {brief.id}")
    if reason := why_it_cannot_fit(brief):
        if args.check:
            console.warn(f"{args.brief}: {reason}")
        elif check(brief, proposal):
            raise InputError.about(args.brief, reason)

    record: dict[str, Any] = {"id": args.proposal.stem}
    if args.check:
        rooms = None
        record |= results.check_record(brief, proposal)
    else:
        if (count := len(proposal) + len(list(missing_rooms(brief, proposal)))) > MAX_ROOMS:
            cause = f"with the rooms that it lacks it has {count} rooms, and the limit is {MAX_ROOMS}"
            raise InputError.about(args.proposal, cause)
        repaired = repair(brief, proposal, args.mode)
        rooms = repaired.rooms
        record |= {"mode": args.mode, **results.repair_record(brief, proposal, repaired)}
    record["files"] = _save(args.out, brief, proposal, rooms, record) if args.out else {}
    return record


def _save(
    folder: Path,
    brief: Brief,
    proposal: Sequence[Room],
    repaired: Sequence[Room] | None,
    record: dict[str, Any],
) -> dict[str, str]:
    name, view = record["id"], view_of(brief, [*proposal, *(repaired or [])])
    paths = {"before": folder / f"{name}_before.svg"}
    write_text(paths["before"], draw(brief, proposal, check(brief, proposal), view, f"{name}: as proposed"))
    if repaired is not None:
        paths |= {"after": folder / f"{name}_after.svg", "plan": folder / f"{name}_repaired.json"}
        title = f"{name}: after {record['mode']} repair"
        drawing = draw(brief, repaired, check(brief, repaired), view, title, results.movement(record))
        write_text(paths["after"], drawing)
        write_json(paths["plan"], record["plan"])
    return {kind: str(path) for kind, path in paths.items()}
