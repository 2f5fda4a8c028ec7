"""Results in a few lines for a person, and in rows for a spreadsheet."""

import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from validate_layout.common.console import printable
from validate_layout.model.result import Result, Unusable
from validate_layout.present.words import label_of, reviewer_of, short_path

CSV_COLUMNS = (
    *("id", "overall", "layout_score", "findings", "recommendation", "prompt_hint", "framing", "basis"),
    *("gate", "layout_verdict", "reviewed_by", "ssim_score", "ssim_verdict", "depth_ssim", "edge_iou"),
    *("pixels_changed_pct", "reference", "render", "findings_picture", "result_file", "warnings", "error"),
    *("label", "looked", "profile", "unedited", "date"),
)
_FINDINGS_SHOWN = 3


class Tally:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self._bases: Counter[str] = Counter()
        self._reused = self._unseen = 0
        self._start = time.monotonic()

    def add(self, result: Result | Unusable, *, reused: bool = False) -> None:
        self._reused += reused
        if isinstance(result, Unusable):
            self.verdicts["ERROR"] += 1
        else:
            self.verdicts[result.overall] += 1
            self._bases[result.basis] += 1
            self._unseen += not result.looked

    def __str__(self) -> str:
        total = self.verdicts.total()
        counts = [f"{self.verdicts[v]} {v}" for v in ("PASS", "REVIEW", "FAIL", "ERROR") if self.verdicts[v]]
        details = [
            basis if len(self._bases) == 1 else f"{n} from {basis}" for basis, n in self._bases.items()
        ]
        details += [f"{self._unseen} not looked at"] if self._unseen else []
        details += [f"{self._reused} reused"] if self._reused else []
        details.append(f"{time.monotonic() - self._start:.1f} s")
        renders = "1 render" if total == 1 else f"{total} renders"
        return f"{renders}: {', '.join(counts) or 'none done'} ({'; '.join(details)})"


def describe(result: Result, *, reused: bool = False) -> str:
    lines = [_numbers(result) + (" (saved result)" if reused else "")]
    if review := result.review:
        lines.append(f"Measured {result.measured}, then reviewed by {reviewer_of(review)}: {review.reason}")
    else:
        lines.append("Measured only: nobody has looked.")
    if result.keep:
        lines.append(f"Must be kept ({result.profile}): the shell, {', '.join(result.keep)}")
    if result.ignore:
        regions = (
            Path(item).name if isinstance(item, str) else ",".join(map(str, item)) for item in result.ignore
        )
        lines.append(f"Change allowed in: {'; '.join(regions)}")
    lines += [*_findings(result), result.recommendation, *_next_steps(result)]
    if result.depth_picture:
        lines.append(f"Depth: {short_path(result.depth_picture)}")
    if result.result_file and (result.overall == "REVIEW" or not result.findings_picture):
        lines.append(f"Result: {short_path(result.result_file)}")
    return _block(result, lines)


def describe_briefly(result: Result) -> str:
    """For one of many: a PASS with nothing to tell takes one line."""
    lines = _findings(result)
    if result.overall == "REVIEW" and result.review:
        lines += [
            f"The reviewer said: {result.review.reason}",
            f"Result: {short_path(result.result_file or '')}",
        ]
    return _block(result, lines + (_next_steps(result) if result.overall != "PASS" else []))


def csv_columns(rows: Iterable[dict[str, Any]]) -> list[str]:
    """The fixed ones, then one for each tag."""
    return [*CSV_COLUMNS, *sorted({column for row in rows for column in row if column.startswith("tag_")})]


def csv_row(result: Result | Unusable) -> dict[str, Any]:
    if isinstance(result, Unusable):
        return result.to_dict()
    return {
        **{column: getattr(result, column, None) for column in CSV_COLUMNS},
        "findings": " ".join(finding.text for finding in result.findings),
        "framing": result.framing.kind,
        "reviewed_by": result.review and result.review.by,
        "warnings": "; ".join(result.warnings),
        **{f"tag_{name}": value for name, value in result.tags.items()},
    }


def _block(result: Result, lines: list[str]) -> str:
    render, label = Path(result.render or "render"), label_of(result)
    name = label + render.suffix if Path(label).name == render.stem else label
    head = f"{result.overall:8}{name} against {Path(result.reference or 'the photo').name}"
    return "\n        ".join(map(printable, [head, *lines]))


def _numbers(result: Result) -> str:
    numbers = [f"layout score {result.layout_score or 0:.2f}", f"SSIM {result.ssim_score:.2f}"]
    if result.depth_ssim is not None:
        numbers.append(f"depth SSIM {result.depth_ssim:.2f}")
    numbers.append(f"edge IoU {result.edge_iou:.2f}")
    if result.framing.kind not in ("same", "unknown"):
        numbers.append(f"framing: {result.framing.kind}")
    return ", ".join(numbers + ["unedited"] * result.unedited)


def _findings(result: Result) -> list[str]:
    """The first few, and every artifact."""
    numbered = list(enumerate(result.findings, 1))
    lines = [
        f"{n}. {finding.text}"
        for n, finding in numbered
        if n <= _FINDINGS_SHOWN or finding.kind == "artifact"
    ]
    return lines + ([f"and {len(numbered) - len(lines)} more"] if len(numbered) > len(lines) else [])


def _next_steps(result: Result) -> list[str]:
    lines = [f"Add to the next prompt: {result.prompt_hint}"] if result.prompt_hint else []
    return lines + ([f"Look at: {short_path(result.findings_picture)}"] if result.findings_picture else [])
