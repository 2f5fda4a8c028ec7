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
    *("label", "looked", "profile", "unedited", "date", "expect"),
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
            self.verdicts[result.overall] += 1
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


def describe(
    result: Result,
    *,
    reused: bool = False,
    was: str | None = None,
    briefly: bool = False,
    look_follows: bool = False,
) -> str:
    """The verdict and what changed come first. Told `briefly`, a PASS with nothing to add takes one line."""
    head = " (saved result)" * reused + (f" (was {was})" if was else "")
    if result.overall == "REVIEW" and not result.looked and result.is_a_render:
        lines = [result.recommendation]
    elif look_follows and result.waiting_for:
        return _block(result, head, _findings(result))
    elif briefly and result.overall == "PASS":
        return _block(result, head, _findings(result) + [result.recommendation] * result.unedited)
    else:
        how = "Decided" if result.is_decided else "Looked at"
        who = f"{how} by {reviewer_of(result.review)}: {result.review.reason}" if result.review else ""
        lines = [*_findings(result), who or f"Measured only: nobody has looked. {_numbers(result)}"]
        lines += [result.recommendation] * (not briefly or result.overall == "REVIEW")
    if result.keep and not briefly:
        lines.append(f"Must be kept ({result.profile}): the shell, {', '.join(result.keep)}")
    if result.expect and not briefly:
        lines.append(f"Asked for: {'; '.join(result.expect)}")
    if (result.ignore or result.ignore_names) and not briefly:
        regions = (Path(r).name if isinstance(r, str) else ",".join(map(str, r)) for r in result.ignore)
        lines.append(f"Change allowed in: {'; '.join([*regions, *result.ignore_names])}")
    places = {
        "Add to the next prompt": result.prompt_hint,
        "Look at": result.findings_picture and short_path(result.findings_picture),
        "Depth": result.depth_picture and not briefly and short_path(result.depth_picture),
        "Result": (result.overall != "PASS" or not result.findings_picture)
        and short_path(result.result_file or ""),
    }
    return _block(result, head, lines + [f"{name}: {value}" for name, value in places.items() if value])


def csv_columns(rows: Iterable[dict[str, Any]]) -> list[str]:
    """The fixed ones, then one for each tag."""
    return [*CSV_COLUMNS, *sorted({column for row in rows for column in row if column.startswith("tag_")})]


def csv_row(result: Result | Unusable) -> dict[str, Any]:
    if isinstance(result, Unusable):
        return result.to_dict()
    return {
        **{column: getattr(result, column, None) for column in CSV_COLUMNS},
        "findings": " ".join(finding.text for finding in result.findings),
        "expect": "; ".join(result.expect),
        "framing": result.framing.kind,
        "reviewed_by": result.review and result.review.by,
        "warnings": "; ".join(result.warnings),
        **{f"tag_{name}": value for name, value in result.tags.items()},
    }


def _block(result: Result, remark: str, lines: list[str]) -> str:
    render, label = Path(result.render or "render"), label_of(result)
    name = label + render.suffix if Path(label).name == render.stem else label
    head = f"{result.overall:8}{name} against {Path(result.reference or 'the photo').name}{remark}"
    return "\n        ".join(map(printable, [head, *lines]))


def _numbers(result: Result) -> str:
    numbers = [f"Layout score {result.layout_score or 0:.2f}", f"SSIM {result.ssim_score:.2f}"]
    if result.depth_ssim is not None:
        numbers.append(f"depth SSIM {result.depth_ssim:.2f}")
    numbers.append(f"edge IoU {result.edge_iou:.2f}")
    if result.framing.kind not in ("same", "unknown"):
        numbers.append(f"framing: {result.framing.kind}")
    return ", ".join(numbers + ["unedited"] * result.unedited) + "."


def _findings(result: Result) -> list[str]:
    """The first few, and every artifact."""
    numbered = list(enumerate(result.findings, 1))
    lines = [
        f"{n}. {finding.text}"
        for n, finding in numbered
        if n <= _FINDINGS_SHOWN or finding.kind == "artifact"
    ]
    return lines + ([f"and {len(numbered) - len(lines)} more"] if len(numbered) > len(lines) else [])
