"""A second opinion on a room, from a blind reviewer or from the user. commands/review.py calls these."""

from pathlib import Path

from validate_layout.common import packet as packets
from validate_layout.common.errors import InputError
from validate_layout.present import summary
from validate_layout.run.request import Outcome, Result
from validate_layout.store.reviews import add_review, add_to_notes, load_unchanged


def make_packet(result_path: Path) -> packets.Packet:
    from validate_layout.look.packet import contents

    result = load_unchanged(result_path)
    try:
        arguments = contents(result)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError.about(result_path, "its findings or alignment are damaged; validate again") from None
    return packets.make_packet(result_path, **arguments)


def record(result_path: Path, answer_path: Path) -> Result:
    from validate_layout.look.released_answer import interpret

    result = load_unchanged(result_path)
    if (result.get("review") or {}).get("by") == "user":
        raise InputError.about(result_path, "the user has decided this one; only `decide` can change that")
    answer = packets.read_answer(answer_path)
    key = packets.open_key(result_path, answer, answer_path)
    if set(key.hashes.values()) != {result["reference_sha256"], result["render_sha256"]}:
        raise InputError.about(answer_path, "is about other pictures than this result's; make a new packet")
    try:
        opinion = interpret(answer, key, keep_furniture=bool(result.get("keep_furniture")))
    except InputError as error:
        raise InputError.about(answer_path, f"{error}; ask the reviewer to answer again") from None
    result = add_review(result, "agent", opinion)
    add_to_notes(result)
    return result


def decide(result_path: Path, verdict: str, reason: str) -> Result:
    if not reason.strip():
        raise InputError("--reason needs some words: the notes keep them")
    result = add_review(load_unchanged(result_path), "user", {"verdict": verdict, "reason": reason.strip()})
    add_to_notes(result)
    return result


def describe(result: Result) -> str:
    noted = f"\n        Noted in: {summary.short_path(result['notes'])}" if result.get("notes") else ""
    # The findings are the measurement's, and beside a review they would read as the reviewer's.
    return summary.describe(Outcome({**result, "findings": []})) + noted
