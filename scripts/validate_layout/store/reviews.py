"""Puts a review into a saved result and its notes."""

import datetime
import hashlib
import json
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.present.notes_entry import append_entry
from validate_layout.run.request import Result
from validate_layout.store import results as saved

ADVICE = {
    "PASS": "The review found the layout kept. Go on with this render.",
    "REVIEW": "The review left it open. Show both pictures to the user, and record what they decide.",
    "FAIL": "The review found the layout changed. Render again with stronger structure control.",
}
_KEEP = "Keep {} exactly as in the reference photo."
_HINTS = {"added": "Do not add {}."}
_NEEDED: dict[str, Any] = {"findings": list, "framing": dict, "layout_score": (float, int)}
_NEEDED |= dict.fromkeys((*saved.ROLES, "reference_sha256", "render_sha256", "recommendation"), str)


def load_unchanged(result_path: Path) -> Result:
    """A whole result whose pictures are still the ones that were measured."""
    result = saved.load_result(result_path)
    for key, kind in _NEEDED.items():
        if not isinstance(result.get(key), kind):
            raise InputError.about(result_path, f'not a whole result ("{key}" is missing); validate again')
    if changed := saved.changed_picture(result):
        raise InputError.about(changed, "has changed or gone since it was measured; validate it again")
    return result


def add_review(result: Result, by: str, opinion: dict[str, Any]) -> Result:
    """Saves the result. The same opinion twice in a row is one review, and one entry in the notes."""
    earlier = result.get("review") or {}
    review = {"by": by, **opinion}
    if any(earlier.get(key) != value for key, value in review.items()):
        # With the earlier id, a return to an older opinion is a new entry, and the notes end with it.
        identity = json.dumps([review, earlier.get("id")], sort_keys=True).encode()
        stamp = {"id": hashlib.sha256(identity).hexdigest()[:12], "date": datetime.date.today().isoformat()}
        result = _reviewed(result, {**stamp, **review})
        saved.save_result(result)
    return result


def add_to_notes(result: Result) -> None:
    if result.get("notes"):
        append_entry(Path(result["notes"]), result)


def _reviewed(result: Result, review: dict[str, Any]) -> Result:
    verdict = review["verdict"]
    advice = ADVICE[verdict]
    if review["by"] == "user":
        advice = advice.replace("The review found", "The user judged")
    # A measurement that passed has no sentence for the next prompt, and one in doubt may blame another spot.
    faults = [item for item in review.get("differences", ()) if item["is_fault"]]
    hint = " ".join(_HINTS.get(item["change"], _KEEP).format(item["what"].rstrip(".")) for item in faults)
    return {
        **result,
        "overall": verdict,
        "recommendation": advice,
        "prompt_hint": hint or result.get("prompt_hint", ""),
        "measured": result.get("measured") or result["overall"],
        "review": review,
    }
