"""A test of a reviewer that can be called, and the advice that follows from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from validate_layout.common.errors import describe
from validate_layout.common.paid_calls import CallError
from validate_layout.look.reviewers.eyes import Eyes, Jpegs, Reply
from validate_layout.run.trial.labelled import Labelled, Tried
from validate_layout.store.store import Store

Grade: TypeAlias = Literal["good", "fair", "bad"]

# Shares of the pairs. Of the eight bundled ones, a good reviewer misses none and a fair one misses one.
GOOD, FAIR = 0.95, 0.85
MOST_PASSED = 0.05  # of the changed rooms: a wrong PASS is the one mistake that nobody looks at again


def tried_with(eyes: Eyes, pair: Labelled) -> Tried:
    """Raises CallError where a call could not be made, which says nothing of how well the model sees."""
    replies: list[Reply] = []
    refused: list[str] = []
    errors: list[Exception] = []

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        try:
            replies.append(eyes.look(jpegs, prompt, schema))
        except Exception as error:
            errors.append(error)
            raise
        return replies[-1]

    watched = replace(eyes, look=look, on_refusal=refused.append)
    store, results, has_given_up = Store(), {}, False
    for profile in pair.right:
        case = pair.case(profile, store)
        has_given_up = has_given_up or bool(case.look_with(watched))
        if errors:
            raise CallError(describe(errors[0]))
        results[profile] = case.result()
    room = results.get("redesign")
    had_second_look = room is not None and (bool(room.disputed) or len(room.reviews or ()) > 1)
    return Tried(pair, results, tuple(refused), len(replies), had_second_look)


def is_plainly_bad(tried: Sequence[Tried]) -> bool:
    """More calls would not change the advice. A good reviewer starts so badly less than once in 500 tests."""
    misses = sum(not each.is_seen_rightly for each in tried)
    is_never_believed = len(tried) >= 2 and all(len(each.refused) == each.answers > 0 for each in tried)
    return is_never_believed or (misses >= 3 and 2 * misses > len(tried))


def advice(name: str, tried: Sequence[Tried]) -> tuple[Grade, str]:
    right, total = sum(each.is_seen_rightly for each in tried), len(tried)
    changed = [each.verdict for each in tried if each.expected == "FAIL"]
    passed, unseen = changed.count("PASS"), sum(each.is_unseen for each in tried)
    if passed > MOST_PASSED * len(changed):
        return "bad", f"Don't rely on {name}: it passed {passed} of {len(changed)} changed rooms."
    if right < FAIR * total:
        cause = (
            f"gave no believable answer on {unseen}" if 2 * unseen > total else f"was right on only {right}"
        )
        return "bad", f"Don't rely on {name}: it {cause} of {total} pairs."
    if right < GOOD * total:
        return "fair", f"{name} was right on {right} of {total} pairs, so check what it fails or leaves open."
    return "good", f"{name} is good enough to start with: it was right on {right} of {total} pairs."
