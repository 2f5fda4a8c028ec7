"""What `review.py test` prints. Each function returns the exit status."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from validate_layout.common import console, files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.look.reviewers import eyes_of
from validate_layout.look.reviewers.eyes import Eyes
from validate_layout.run.handouts import numbered
from validate_layout.run.trial import by_packets, by_reviewer, scores
from validate_layout.run.trial.labelled import Labelled, Tried
from validate_layout.store.project import require_online

MOST_CALLS_A_PAIR = 4  # on average: two looks, and each asked for twice
ENOUGH_TRIED = 0.9  # of the pairs; a long test is not lost to one failed call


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


def with_reviewer(pairs: Sequence[Labelled], name: str, max_calls: int, *, as_json: bool) -> int:
    if len(pairs) > max_calls:
        raise InputError(f"{len(pairs)} pairs take as many calls or more; raise --max-fetches to allow that")
    most = min(max_calls, MOST_CALLS_A_PAIR * len(pairs))
    pictures = dict.fromkeys(path for pair in pairs for path in (pair.reference, pair.render))
    require_online(None, pictures)
    for path in pictures:  # a missing one is found before anything is paid
        files.open_to_read(path).close()
    with Account(max_calls=most) as account:
        eyes = eyes_of(name, account)
        console.tell(
            f"This test makes {len(pairs)} calls to {name}, one for each pair. Second looks and refused "
            f"answers can bring that to {most} at most."
        )
        started = time.monotonic()
        tried, errors = _tried_in_turn(pairs, eyes, account, most)
        seconds = round(time.monotonic() - started, 1)
    is_plainly_bad = by_reviewer.is_plainly_bad(tried)
    if is_plainly_bad or len(tried) >= ENOUGH_TRIED * len(pairs):
        grade, advice = by_reviewer.advice(name, tried)
    else:
        grade, advice = None, f"No advice, since {name} answered on only {len(tried)} of {len(pairs)} pairs."
    stopped_early = is_plainly_bad and len(tried) + len(errors) < len(pairs)
    if as_json:
        counts = {"pairs": len(pairs), "tried": len(tried), "stopped_early": stopped_early, "errors": errors}
        spent = {"seconds": seconds, "cost": asdict(account.usage)}
        verdict = {"reviewer": name, "grade": grade, "advice": advice}
        console.emit({**verdict, **counts, **spent, **scores.as_dict(tried)})
    else:
        if tried:
            print(f"{scores.as_text(tried)}\n")
        if stopped_early:
            print(f"Stopped early, after {len(tried)} of {len(pairs)} pairs.")
        if eyes.remedy and any(each.is_unseen for each in tried):
            print(f"{eyes.remedy}.")
        print(f"It took {seconds:.0f} s. {account.summary()}\n{advice}")
    return console.EXIT_ERROR if grade is None else console.EXIT_FAIL if grade == "bad" else console.EXIT_OK


def _tried_in_turn(
    pairs: Sequence[Labelled], eyes: Eyes, account: Account, most_calls: int
) -> tuple[list[Tried], list[str]]:
    """One at a time, so that no call is under way when the test stops."""
    tried: list[Tried] = []
    errors: list[str] = []
    for number, pair in enumerate(pairs, 1):
        try:
            tried.append(by_reviewer.tried_with(eyes, pair))
        except InputError as error:
            errors.append(f"{pair.id}: {error}")
            console.tell(f"error: {console.printable(errors[-1])}")
            if account.lasting_failure or account.usage.calls >= most_calls:
                break
        else:
            outcome = "right" if tried[-1].is_seen_rightly else "missed"
            console.tell(console.printable(f"{number} of {len(pairs)}, {pair.id}: {outcome}"))
            if by_reviewer.is_plainly_bad(tried):
                break
    return tried, errors
