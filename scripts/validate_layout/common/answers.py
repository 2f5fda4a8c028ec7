"""Finds a reviewer's JSON answers in its reply."""

import json
import re
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError


def parse_answers(text: str) -> tuple[list[dict[str, Any]], str]:
    """The answers in a reply, which models like to wrap in prose or a code fence, and what is wrong with it.

    Of several for one packet, the last counts. One that a broken answer follows may be a draft that was
    taken back, so it does not.
    """
    objects: list[dict[str, Any]] = []
    fault, start = "", text.find("{")
    while start >= 0:
        try:
            found, end = json.JSONDecoder(parse_constant=str).raw_decode(text, start)
            objects.append(found)
        except json.JSONDecodeError as error:
            end = max(error.pos, start + 1)
            if re.match(r"\s*(['\"]|$)", text[start + 1 : start + 200]):
                fault = fault or f"not valid JSON at line {error.lineno} ({error.msg})"
                broken = re.search(r'"packet"\s*:\s*"(\w+)"', text[start:end])
                objects = [each for each in objects if broken and each.get("packet", broken[1]) != broken[1]]
        except (RecursionError, ValueError):
            fault = "not usable JSON (nested too deeply, or a number is too large)"
            objects = []
            break
        start = text.find("{", end)
    # After a syntax error, what still parses may be a mere part of an answer.
    named = {str(found["packet"]): found for found in objects if "packet" in found}
    answers = list(named.values()) or (objects[-1:] if not fault else [])
    return answers, fault or ("" if answers else "holds no JSON object")


def parse_answer(text: str) -> dict[str, Any]:
    answers, fault = parse_answers(text)
    if not answers:
        raise InputError(fault)
    return answers[-1]


def read_answer(path: Path) -> dict[str, Any]:
    text = files.read_text(path)
    try:
        return parse_answer(text)
    except InputError as error:
        raise InputError.about(path, str(error)) from None
