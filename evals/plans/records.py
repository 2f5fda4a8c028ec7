"""Prompts for a language model, and its frozen answers."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from validate_layout.common.errors import InputError
from validate_layout.common.files import read_text, write_text
from validate_layout.extras.plans.formats import SCHEMA, brief_record, parse_plan
from validate_layout.extras.plans.model import Brief, Room
from validate_layout.extras.shared.references import reference_page


def prompt_for(brief: Brief) -> str:
    return reference_page("floor-plan-prompt.md").replace("{brief}", json.dumps(brief_record(brief)))


def write_prompts(path: Path, briefs: Sequence[Brief]) -> None:
    """One line a brief. Adding `model` and `response` to a line makes it a record."""
    lines = (
        {"schema": SCHEMA, "brief": brief.id, "prompt_sha256": _digest(brief), "prompt": prompt_for(brief)}
        for brief in briefs
    )
    write_text(path, "".join(json.dumps(line) + "\n" for line in lines))


def read_records(path: Path, briefs: Sequence[Brief]) -> Iterator[tuple[Brief, str, list[Room] | None]]:
    """Brief, model and proposal. An answer that holds no usable plan is None, and counts as infeasible."""
    known = {brief.id: brief for brief in briefs}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            brief, model, response = known[record["brief"]], str(record["model"]), str(record["response"])
            digest = record["prompt_sha256"]
        except (ValueError, KeyError, TypeError):
            cause = "needs a known brief, prompt_sha256, model and response, as one JSON object"
            raise InputError.about(path, f"line {number} {cause}") from None
        if digest != _digest(brief):
            raise InputError.about(path, f"line {number} answers another prompt than today's for {brief.id}")
        yield brief, model, _plan_in(response, brief)


def _digest(brief: Brief) -> str:
    return hashlib.sha256(prompt_for(brief).encode()).hexdigest()


def _plan_in(response: str, brief: Brief) -> list[Room] | None:
    """Words and code fences around the object are ignored."""
    try:
        return parse_plan(json.loads(response[response.index("{") : response.rindex("}") + 1]), brief)
    except (ValueError, RecursionError):
        return None
