"""What `review.py test` prints. Each function returns the exit status."""

from collections.abc import Sequence
from pathlib import Path

from validate_layout.common import console
from validate_layout.run.handouts import numbered
from validate_layout.run.trial import by_packets, scores
from validate_layout.run.trial.labelled import Labelled


def with_packets(pairs: Sequence[Labelled], work: Path, per_task: int, *, as_json: bool) -> int:
    standing = by_packets.advance(pairs, work)
    tasks = by_packets.tasks_of(standing.due, per_task)
    waiting = len(pairs) - len(standing.tried)
    if as_json:
        console.emit(
            {"pairs": len(pairs), "waiting": waiting, "tasks": tasks, **scores.as_dict(standing.tried)}
        )
        return console.EXIT_REVIEW if waiting else console.EXIT_OK
    if standing.tried:
        so_far = f"So far, without the {waiting} of {len(pairs)} pairs that wait for an answer:\n\n"
        print(so_far * bool(waiting) + scores.as_text(standing.tried), end="\n\n" if waiting else "\n")
    if waiting:
        print(f"{numbered(tasks)}\n\nWhen they have answered, run this command again.")
    return console.EXIT_REVIEW if waiting else console.EXIT_OK
