"""The same packet, answered by a hosted vision model, for pipelines that have no agent."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from validate_layout.common import packet as packets
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import HOW_TO_SET_KEY, Account, cache, models
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.look.released_answer import interpret
from validate_layout.run.request import Outcome, Result
from validate_layout.store.reviews import add_review, load_unchanged


def review_outcomes(outcomes: Iterable[Outcome], which: str, account: Account) -> Iterator[Outcome]:
    """Each outcome in order, reviewed and saved where `which` says so. The notes are the caller's."""
    if not account.online:
        raise InputError(f"--review sends pictures to fal.ai: {HOW_TO_SET_KEY}, and leave out --offline")

    def review(outcome: Outcome) -> Result:
        return _reviewed(outcome.result, account) if _is_due(outcome.result, which) else outcome.result

    return (replace(outcome, result=result) for outcome, result in work_ahead(review, outcomes))


def _is_due(result: Result, which: str) -> bool:
    if result["overall"] == "ERROR" or result.get("review"):
        return False
    is_blank = any(finding["kind"] == "blank" for finding in result["findings"])
    return result["overall"] == "REVIEW" or (which == "all" and not is_blank)


def _reviewed(result: Result, account: Account) -> Result:
    try:
        opinion = _opinion(result, account)
        # Read again: the pictures may have changed, or the user decided, while the model worked.
        now = load_unchanged(Path(result["result_file"]))
        return now if now.get("review") else add_review(now, "hosted", opinion)
    except (InputError, OSError) as error:
        warning = f"{result['id']}: no hosted review, so the measured verdict stands: {describe(error)}"
        return {**result, "warnings": [*result["warnings"], warning]}


def _opinion(result: Result, account: Account) -> dict[str, Any]:
    from validate_layout.look.packet import contents

    model = os.environ.get("VALIDATE_LAYOUT_REVIEW_MODEL") or models.DEFAULT_VISION_MODEL
    keep_furniture = bool(result.get("keep_furniture"))
    seed = result["reference_sha256"] + result["render_sha256"]  # the same pair, the same packet
    with tempfile.TemporaryDirectory() as folder:
        result_path = Path(result["result_file"])
        packet = packets.write_packet(
            Path(folder), result_path, **contents(result), lossless=False, seed=seed
        )
        prompt = f"{packet.prompt.read_text('utf-8')}\nThe files are attached in the order listed above.\n"
        jpegs = [path.read_bytes() for path in packet.pictures]

    def ask() -> bytes:
        complaint = ""
        for _ in range(2):
            reply = models.ask_vision_model(account, model, prompt + complaint, jpegs)
            try:
                answer = packets.parse_answer(reply)
                interpret(answer, packet.key, keep_furniture=keep_furniture)
                return json.dumps(answer).encode()
            except InputError as error:
                fault = str(error)
                complaint = f"\nAn earlier answer was refused: {fault}. Reply with the JSON form alone.\n"
        raise InputError(f"the model's answer was malformed twice ({fault})")

    shown = hashlib.sha256(b"".join(jpegs)).hexdigest()
    entry = cache.entry("review", model, prompt, shown, str(keep_furniture), suffix=".json")
    cache.fetch_once(entry, ask)
    opinion = interpret(packets.read_answer(entry), packet.key, keep_furniture=keep_furniture)
    return {**opinion, "model": model}
