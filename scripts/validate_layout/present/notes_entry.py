"""The entry that a result gets in a notes file. It gives one answer: the verdict in force."""

import datetime
import hashlib
from pathlib import Path

from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.model.result import Origin, Result, Unusable
from validate_layout.present.words import as_code, as_text, label_of, reviewer_of
from validate_layout.verdict.ssim import interpret_ssim, rate_edges

MEANINGS = {"PASS": "Layout preserved", "REVIEW": "Someone must look", "FAIL": "Layout not preserved"}


def verdict_in(result: Result) -> object:
    """What makes a verdict a new one, which gets an entry."""
    decision = result.review.id if result.review and result.is_decided else None
    return result.overall, result.looked, decision, result.scope, result.evidence


def entry_mark(result: Result) -> str:
    return result.entry or _mark(((result.reference_sha256, result.render_sha256), verdict_in(result)))


def error_entry(unusable: Unusable, folder: Path) -> tuple[str, str]:
    """Its mark and its text."""
    render = as_code(_from(folder, str(unusable.render)))
    cause = f"Not judged, so no earlier verdict holds: {as_text(unusable.error)}"
    text = f"{_heading(unusable.id)}\n\n- Render: {render}\n\n{cause}"
    return _mark((render, unusable.error)), text


def entry_text(result: Result, folder: Path) -> str:
    """Paths are given from `folder`."""
    paragraphs = [
        _heading(result.id or label_of(result)),
        as_text(result.reopened or ""),
        "\n".join(f"- {label}: {value}" for label, value in _facts(result, folder).items() if value),
        "| Metric | Score | Rating |\n|--------|-------|--------|\n"
        + "\n".join(f"| {' | '.join(map(as_text, row))} |" for row in _rows(result)),
        _classic_caveat(result),
    ]
    if result.findings:
        numbered = (f"{number}. {as_text(finding.text)}" for number, finding in enumerate(result.findings, 1))
        paragraphs += ["Findings:", "\n".join(numbered)]
    if review := result.review:
        paragraphs.append(
            f"Review by {as_text(reviewer_of(review))}: {review.verdict}. {as_text(review.reason)}"
        )
    if picture := result.findings_picture:
        paragraphs.append(
            f"Diff outputs: {as_code(_from(folder, picture).removesuffix('findings.png') + '*.png')}"
        )
    paragraphs.append(f"Recommendation: {as_text(result.recommendation)}")
    if result.prompt_hint and result.overall != "PASS":
        paragraphs.append(f"Add to the next prompt: {as_text(result.prompt_hint)}")
    return "\n\n".join(filter(None, paragraphs))


def _mark(about: object) -> str:
    return hashlib.sha256(ascii(about).encode()).hexdigest()[:20]


def _heading(name: str) -> str:
    return f"### Layout Validation — {as_text(name)} ({datetime.date.today().isoformat()})"


def _facts(result: Result, folder: Path) -> dict[str, str | None]:
    regions = (_from(folder, r) if isinstance(r, str) else ",".join(map(str, r)) for r in result.ignore)
    return {
        "Room": result.reference and as_code(_from(folder, result.reference)),
        "Render": result.render and as_code(_from(folder, result.render)),
        "Made from": _origin(result.made_from) if result.made_from else None,
        "Evidence": "pictures and depth" if "depth" in result.evidence else "pictures only",
        "Looked at by": as_text(reviewer_of(result.review)) if result.review else "nobody; measured only",
        "Profile": as_text(result.profile) if result.profile != DEFAULT_PROFILE else None,
        "Must be kept": result.keep and as_text(", ".join(["the shell", *result.keep])) or None,
        "Asked for": as_text("; ".join(result.expect)),
        "Change allowed in": "; ".join(map(as_code, [*regions, *result.ignore_names])),
    }


def _origin(origin: Origin) -> str:
    how = "mended locally" if origin.by == "draft" else f"inpainted by {as_text(origin.by)}"
    return f"{as_code(origin.render)}, {how}"


def _rows(result: Result) -> list[tuple[str, str, str]]:
    # The classic rows get one word each, since their whole ratings speak of the layout.
    scores = {"Depth SSIM": result.depth_ssim, "Grey SSIM": result.ssim_score}
    rows = [(name, f"{s:.4f}", interpret_ssim(s).split()[0]) for name, s in scores.items() if s is not None]
    rows.append(("Edge IoU", f"{result.edge_iou:.4f}", rate_edges(result.edge_iou)))
    rows.append(("Pixels Changed", f"{result.pixels_changed_pct:.1f}%", "Expected for style change"))
    if result.layout_score is not None:
        verdict = result.layout_verdict or result.measured or result.overall
        rating = (
            verdict if verdict == result.overall else f"{verdict} as measured; {_decider(result)} decides"
        )
        rows.append(("Layout", f"{result.layout_score:.2f}", rating))
    return [*rows, ("Overall", result.overall, _meaning(result))]


def _decider(result: Result) -> str:
    return "the SSIM threshold" if _is_by_ssim(result) else "the review" if result.review else "a look"


def _is_by_ssim(result: Result) -> bool:
    is_the_gate = result.gate == "ssim" and not result.looked and result.ssim_verdict == result.overall
    return is_the_gate or (result.is_below_threshold and not result.is_decided)


def _classic_caveat(result: Result) -> str:
    """Without it, "Low" beside a PASS reads as a second answer."""
    if result.gate == "ssim" and not result.looked:
        return ""
    if result.threshold_given and not result.is_decided:
        return f"SSIM had to reach {result.threshold:g}; Edge IoU and Pixels Changed decide nothing here."
    return "SSIM, Edge IoU and Pixels Changed move with any new style, and decide nothing here."


def _meaning(result: Result) -> str:
    meaning = MEANINGS[result.overall]
    if result.overall == "FAIL" and result.findings and result.findings[0].what:
        meaning = "Something that had to stay has changed"
    elif result.overall == "PASS" and result.unedited:
        meaning = "Only the photo again"
    elif result.overall == "FAIL" and result.findings and result.findings[0].kind == "request_missed":
        meaning = "Not changed as asked"
    elif result.overall == "PASS" and result.expect:
        meaning = "Changed as asked, and the rest preserved"
    if _is_by_ssim(result):
        return f"{meaning} (SSIM threshold {result.threshold:g})"
    return meaning + " (after review)" * result.looked


def _from(folder: Path, path: str) -> str:
    whole = Path(path)
    return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else path
