"""Wording that the summary, the ranking, the notes and the report share."""

import re
from pathlib import Path, PureWindowsPath

from validate_layout.model.result import Result, Review

RECORDED = "recorded"  # the model of the sample's looks
_REVIEWERS = {"agent": "a reviewing agent", "hosted": "a hosted vision model", "user": "the user"}
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def label_of(result: Result) -> str:
    return result.label or result.id or PureWindowsPath(result.render or "render").stem


def reviewer_of(review: Review) -> str:
    if review.blind is False:
        return "the agent itself (not blind)"
    if review.model == RECORDED:
        return "a blind vision model, as recorded earlier"
    return _REVIEWERS.get(review.by, "a reviewer") + (f" ({review.model})" if review.model else "")


def short_path(path: str | Path) -> str:
    """From the current folder, where it lies inside."""
    whole, here = Path(path), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else whole)


def as_text(text: object) -> str:
    """One line that Markdown shows as it is. `japandi_v2` needs no escape, and gets none."""
    return _MARKUP.sub(r"\\\g<0>", _one_line(str(text)))


def as_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {_one_line(text)} {fence}" if len(fence) > 1 else f"`{_one_line(text)}`"


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()
