"""The entry that a result gets in a notes file. It gives one answer: that of the gate in force."""

import datetime
import hashlib
import json
import re
from pathlib import Path, PureWindowsPath

from validate_layout.run.request import Result
from validate_layout.store.notes import NotesFile
from validate_layout.verdict.ssim import interpret_ssim, rate_edges

MEANINGS = {"PASS": "Layout preserved", "REVIEW": "Someone must look", "FAIL": "Layout not preserved"}
_REVIEWERS = {"agent": "a reviewing agent", "hosted": "a hosted vision model", "user": "the user"}
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def append_entry(notes: NotesFile | Path, result: Result) -> bool:
    """False where the notes have this result, with this review, already."""
    file = notes if isinstance(notes, NotesFile) else NotesFile(notes)
    return file.append(entry_key(result), entry(result, file.path.parent, datetime.date.today()))


def entry_key(result: Result) -> str:
    review = result.get("review") or {}
    parts = [result.get("fingerprint") or result, result.get("id"), review.get("id") or review]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def entry(result: Result, folder: Path, date: datetime.date) -> str:
    """Paths are given from `folder`."""
    lines = [f"### Layout Validation — {as_text(name_of(result))} ({date.isoformat()})", ""]
    if result.get("review"):
        lines += ["This entry records a review, and replaces the earlier verdict on this render.", ""]
    about = {"Room": result.get("reference"), "Render": result.get("render")}
    lines += [f"- {label}: {_as_code(_from(folder, path))}" for label, path in about.items() if path]
    lines.append(
        f"- Evidence: {'pictures and depth' if 'depth' in result.get('evidence', ()) else 'pictures only'}"
    )
    if ignored := result.get("ignore"):
        regions = (
            _from(folder, item) if isinstance(item, str) else ",".join(map(str, item)) for item in ignored
        )
        lines.append(f"- Change allowed in: {'; '.join(map(_as_code, regions))}")
    lines += ["", "| Metric | Score | Rating |", "|--------|-------|--------|"]
    lines += [f"| {' | '.join(map(as_text, row))} |" for row in _rows(result)]
    if caveat := _classic_caveat(result):
        lines += ["", caveat]
    if findings := result.get("findings"):
        lines += ["", "Findings, as measured before the review:" if result.get("review") else "Findings:", ""]
        lines += [f"{number}. {as_text(finding['text'])}" for number, finding in enumerate(findings, 1)]
    lines.append("")
    if review := result.get("review"):
        reviewer = _REVIEWERS.get(review.get("by"), "a reviewer")
        lines += [
            f"Review by {reviewer}: {as_text(review['verdict'])}. {as_text(review.get('reason', ''))}",
            "",
        ]
    if edges := result.get("edges"):
        lines += [f"Diff outputs: {_as_code(_from(folder, edges).removesuffix('edges.png') + '*.png')}", ""]
    lines.append(f"Recommendation: {as_text(result.get('recommendation', ''))}")
    if result.get("prompt_hint") and result["overall"] != "PASS":
        lines += ["", f"Add to the next prompt: {as_text(result['prompt_hint'])}"]
    return "\n".join(lines)


def name_of(result: Result) -> str:
    return str(result.get("id") or PureWindowsPath(result.get("render") or "render").stem)


def as_text(text: object) -> str:
    """One line that Markdown shows as it is. `japandi_v2` needs no escape, and gets none."""
    return _MARKUP.sub(r"\\\g<0>", _one_line(str(text)))


def _rows(result: Result) -> list[tuple[str, str, str]]:
    # The classic rows get one word each, since their whole ratings speak of the layout.
    rows = []
    for label, key in (("Depth SSIM", "depth_ssim"), ("Grey SSIM", "ssim_score")):
        if result.get(key) is not None:
            rows.append((label, f"{result[key]:.4f}", interpret_ssim(result[key]).split()[0]))
    rows.append(("Edge IoU", f"{result['edge_iou']:.4f}", rate_edges(result["edge_iou"])))
    rows.append(("Pixels Changed", f"{result['pixels_changed_pct']:.1f}%", "Expected for style change"))
    if result.get("layout_score") is not None:
        verdict = result.get("layout_verdict") or result.get("measured") or result["overall"]
        decider = "the review" if result.get("review") else "the SSIM threshold"
        rating = verdict if verdict == result["overall"] else f"{verdict} as measured; {decider} decides"
        rows.append(("Layout", f"{result['layout_score']:.2f}", rating))
    return [*rows, ("Overall", result["overall"], _meaning(result))]


def _classic_caveat(result: Result) -> str:
    """Without it, "Low" beside a PASS reads as a second answer."""
    if not result.get("review"):
        if result.get("gate") != "layout":
            return ""
        if result.get("threshold_given"):
            least = f"{result['threshold']:g}"
            return f"SSIM had to reach {least}; Edge IoU and Pixels Changed decide nothing here."
    return "SSIM, Edge IoU and Pixels Changed move with any new style, and decide nothing here."


def _meaning(result: Result) -> str:
    overall = result["overall"]
    if result.get("review"):
        return f"{MEANINGS[overall]} (after review)"
    by_ssim = result.get("gate") == "ssim" or result.get("layout_verdict", overall) != overall
    if by_ssim and result.get("ssim_verdict") == overall and "threshold" in result:
        return f"{MEANINGS[overall]} (SSIM threshold {result['threshold']:g})"
    return MEANINGS[overall]


def _from(folder: Path, path: str) -> str:
    whole = Path(path)
    return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else path


def _as_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {_one_line(text)} {fence}" if len(fence) > 1 else f"`{_one_line(text)}`"


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()
