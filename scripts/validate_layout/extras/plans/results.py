"""What a check or a repair tells its caller: a record for programs, a few lines for people."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from validate_layout.extras.plans.check import Violation, check, penalty
from validate_layout.extras.plans.distance import distance
from validate_layout.extras.plans.formats import SCHEMA, plan_record
from validate_layout.extras.plans.model import DISCLAIMER, Brief, Room
from validate_layout.extras.plans.repair.run import Repair
from validate_layout.extras.plans.scores import scores

MOST_SHOWN = 20


def check_record(brief: Brief, rooms: Sequence[Room]) -> dict[str, Any]:
    return {"schema": SCHEMA, **_judgement(brief, rooms), "plan": plan_record(brief, rooms)}


def repair_record(brief: Brief, proposal: Sequence[Room], repaired: Repair) -> dict[str, Any]:
    proposed = {room.id for room in proposal}
    return {
        **check_record(brief, repaired.rooms),
        "evaluations": repaired.evaluations,
        **{name: _rounded(value) for name, value in asdict(distance(proposal, repaired.rooms)).items()},
        "topological_edits": repaired.topological_edits,
        "added_rooms": [room.id for room in repaired.rooms if room.id not in proposed],
        "before": _judgement(brief, proposal),
    }


def movement(record: dict[str, Any]) -> str:
    added = f" Added: {', '.join(record['added_rooms'])}." if record["added_rooms"] else ""
    if record["before"]["feasible"]:
        return "The proposal was feasible, and nothing was moved."
    if record["displacement"] is None:
        return f"The proposal had no rooms.{added}"
    return (
        f"Rooms moved {record['displacement']:.2f} m on average; IoU {record['iou']:.2f}, "
        f"adjacency edit distance {record['adjacency_edit_distance']:.2f}, "
        f"topological edits {record['topological_edits']}.{added}"
    )


def summary(record: dict[str, Any]) -> str:
    if "before" not in record or record["before"]["feasible"]:
        lines = _verdict(record["id"], record)
    else:
        lines = _verdict(record["id"], record["before"])
        lines += _verdict(f"After {record['mode']} repair ({record['evaluations']} evaluations)", record)
    if "before" in record:
        lines.append(movement(record))
    lines.append("Scores: " + ", ".join(f"{name} {value:.2f}" for name, value in record["scores"].items()))
    lines += (f"Wrote {path}" for path in record["files"].values())
    return "\n".join([*lines, DISCLAIMER])


def _verdict(subject: str, judgement: dict[str, Any]) -> list[str]:
    if judgement["feasible"]:
        return [f"{subject}: feasible"]
    faults = judgement["violations"]
    lines = [f"{subject}: infeasible, penalty {judgement['penalty']:.2f}"]
    lines += (f"  {fault['category']}: {fault['text']}" for fault in faults[:MOST_SHOWN])
    if len(faults) > MOST_SHOWN:
        lines.append(f"  and {len(faults) - MOST_SHOWN} more, which --json lists")
    return lines


def _judgement(brief: Brief, rooms: Sequence[Room]) -> dict[str, Any]:
    violations = check(brief, rooms)
    return {
        "feasible": not violations,
        "penalty": _rounded(penalty(violations)),
        "violations": [_violation_record(violation) for violation in violations],
        "scores": {name: _rounded(value) for name, value in scores(brief, rooms).items()},
    }


def _violation_record(violation: Violation) -> dict[str, Any]:
    return {**asdict(violation), "rooms": list(violation.rooms), "amount": _rounded(violation.amount)}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6)
