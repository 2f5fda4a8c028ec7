"""One proposal, from its files to its result and drawings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import read_json, write_json, write_text
from validate_layout.common.outputs import guard_outputs
from validate_layout.extras.plans import results
from validate_layout.extras.plans.check import check, missing_rooms
from validate_layout.extras.plans.drawing.sheet import draw, view_of
from validate_layout.extras.plans.fit import why_it_cannot_fit
from validate_layout.extras.plans.formats import parse_brief, parse_plan
from validate_layout.extras.plans.model import MAX_ROOMS, Brief, Room
from validate_layout.extras.plans.repair.run import repair


def judge_files(brief_path: Path, proposal_path: Path, mode: str | None, out: Path | None) -> dict[str, Any]:
    """Repairs in that mode or, with None, only checks."""
    paths = _output_paths(proposal_path.stem, out, repairing=mode is not None)
    guard_outputs({f"--out ({kind})": path for kind, path in paths.items()}, [brief_path, proposal_path])
    brief = parse_brief(read_json(brief_path), str(brief_path))
    given = read_json(proposal_path)
    proposal = parse_plan(given, brief, str(proposal_path))
    if given.get("brief") is not None and str(given["brief"]) != brief.id:
        console.warn(f"{proposal_path}: it names the brief {given['brief']}, and was judged by {brief.id}")
    if reason := why_it_cannot_fit(brief):
        if mode is None:
            console.warn(f"{brief_path}: {reason}")
        elif check(brief, proposal):
            raise InputError.about(brief_path, reason)

    record: dict[str, Any] = {"id": proposal_path.stem}
    if mode is None:
        rooms = None
        record |= results.check_record(brief, proposal)
    else:
        if (count := len(proposal) + len(list(missing_rooms(brief, proposal)))) > MAX_ROOMS:
            cause = f"with the rooms that it lacks it has {count} rooms, and the limit is {MAX_ROOMS}"
            raise InputError.about(proposal_path, cause)
        repaired = repair(brief, proposal, mode)
        rooms = repaired.rooms
        record |= {"mode": mode, **results.repair_record(brief, proposal, repaired)}
    if paths:
        _save(paths, brief, proposal, rooms, record)
    return record | {"files": {kind: str(path) for kind, path in paths.items()}}


def _output_paths(name: str, out: Path | None, repairing: bool) -> dict[str, Path]:
    endings = {"before": "before.svg"} | (
        {"after": "after.svg", "plan": "repaired.json"} if repairing else {}
    )
    return {kind: out / f"{name}_{ending}" for kind, ending in endings.items() if out}


def _save(
    paths: dict[str, Path],
    brief: Brief,
    proposal: Sequence[Room],
    repaired: Sequence[Room] | None,
    record: dict[str, Any],
) -> None:
    name, view = record["id"], view_of(brief, [*proposal, *(repaired or [])])
    write_text(paths["before"], draw(brief, proposal, check(brief, proposal), view, f"{name}: as proposed"))
    if repaired is not None:
        title = f"{name}: after {record['mode']} repair"
        drawing = draw(brief, repaired, check(brief, repaired), view, title, results.movement(record))
        write_text(paths["after"], drawing)
        write_json(paths["plan"], record["plan"])
