"""Results in a few lines for a person, and in rows for a spreadsheet."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from validate_layout.common.console import printable
from validate_layout.run.request import Outcome, Result

CSV_COLUMNS = (
    *("id", "overall", "layout_score", "findings", "recommendation", "prompt_hint", "framing", "basis"),
    *("gate", "layout_verdict", "reviewed_by", "ssim_score", "ssim_verdict", "depth_ssim", "edge_iou"),
    *("pixels_changed_pct", "reference", "render", "findings_picture", "result_file", "warnings", "error"),
)
_FINDINGS_SHOWN = 3


class Tally:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self._bases: Counter[str] = Counter()
        self._reused = 0
        self._start = time.monotonic()

    def add(self, outcome: Outcome) -> None:
        self.verdicts[outcome.result["overall"]] += 1
        self._reused += outcome.reused
        if basis := outcome.result.get("basis"):
            self._bases[basis] += 1

    def __str__(self) -> str:
        total = self.verdicts.total()
        counts = [f"{self.verdicts[v]} {v}" for v in ("PASS", "REVIEW", "FAIL", "ERROR") if self.verdicts[v]]
        details = [
            basis if len(self._bases) == 1 else f"{n} from {basis}" for basis, n in self._bases.items()
        ]
        details += [f"{self._reused} reused"] if self._reused else []
        details.append(f"{time.monotonic() - self._start:.1f} s")
        renders = "1 render" if total == 1 else f"{total} renders"
        return f"{renders}: {', '.join(counts) or 'none done'} ({'; '.join(details)})"


def describe(outcome: Outcome) -> str:
    result = outcome.result
    render, reference = Path(result["render"]), Path(result["reference"])
    label = render.name if result["id"] == render.stem else result["id"]
    numbers = [f"layout score {result['layout_score']:.2f}", f"SSIM {result['ssim_score']:.2f}"]
    if result.get("depth_ssim") is not None:
        numbers.append(f"depth SSIM {result['depth_ssim']:.2f}")
    numbers.append(f"edge IoU {result['edge_iou']:.2f}")
    if result["framing"].get("kind") not in ("same", "unknown"):
        numbers.append(f"framing: {result['framing'].get('kind')}")

    lines = [", ".join(numbers) + (" (saved result)" if outcome.reused else "")]
    if review := result.get("review"):
        lines.append(
            f"Measured {result.get('measured')}, then reviewed ({review.get('by')}): {review.get('reason')}"
        )
    if ignored := result.get("ignore"):
        regions = (Path(item).name if isinstance(item, str) else ",".join(map(str, item)) for item in ignored)
        lines.append(f"Change allowed in: {'; '.join(regions)}")
    findings = result["findings"]
    lines += [f"{number}. {finding['text']}" for number, finding in enumerate(findings[:_FINDINGS_SHOWN], 1)]
    if len(findings) > _FINDINGS_SHOWN:
        lines.append(f"and {len(findings) - _FINDINGS_SHOWN} more")
    lines.append(result["recommendation"])
    if result.get("prompt_hint") and result["overall"] != "PASS":
        lines.append(f"Add to the next prompt: {result['prompt_hint']}")
    if result.get("findings_picture"):
        lead = "Picture of the measurement, before the review" if review else "Look at"
        lines.append(f"{lead}: {short_path(result['findings_picture'])}")
    if result.get("depth_picture"):
        lines.append(f"Depth: {short_path(result['depth_picture'])}")
    if result["overall"] == "REVIEW" or not result.get("findings_picture"):
        lines.append(f"Result: {short_path(result['result_file'])}")
    return "\n        ".join(
        map(printable, [f"{result['overall']:8}{label} against {reference.name}", *lines])
    )


def csv_row(result: Result) -> dict[str, Any]:
    return {
        **{column: result.get(column) for column in CSV_COLUMNS},
        "findings": " ".join(finding["text"] for finding in result.get("findings", ())),
        "framing": result.get("framing", {}).get("kind"),
        "reviewed_by": (result.get("review") or {}).get("by"),
        "warnings": "; ".join(result.get("warnings", ())),
    }


def short_path(path: str | Path) -> str:
    """From the current folder, where it lies inside."""
    whole, here = Path(path), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else whole)
