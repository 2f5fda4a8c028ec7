"""Scores over a set, averaged as the papers do."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from validate_layout.extras.posters.model import AESTHETICS, METRICS

JUDGED = ("S_Mean", *AESTHETICS)
AVERAGED = (*METRICS, *JUDGED, "inference_time")


class Tally:
    """Each mean leaves out the layouts where its value is undefined. Val pools all elements."""

    def __init__(self) -> None:
        self.sums = dict.fromkeys(AVERAGED, 0.0)
        self.weights = dict.fromkeys(AVERAGED, 0)
        self.counts: Counter[str] = Counter()

    def add(self, result: Mapping[str, Any]) -> None:
        self.counts["scored"] += 1
        self.counts["classical_saliency"] += result["saliency"] == "classical"
        if "review" in result:
            self.counts["judged_on_mockups"] += result["review"]["shown"] == "mockup"
        for name in AVERAGED:
            if (value := result.get(name)) is not None:
                weight = result["element_count"] if name == "Val" else 1
                self.sums[name] += value * weight
                self.weights[name] += weight

    def skip(self) -> None:
        self.counts["skipped"] += 1

    def summary(self, protocol: str) -> dict[str, Any]:
        counted = ("scored", "skipped", "classical_saliency", "judged_on_mockups")
        return {
            "schema": 1,
            "kind": "poster-summary",
            "protocol": protocol,
            **{name: self.counts[name] for name in counted},
            **{name: self.sums[name] / weight if weight else None for name, weight in self.weights.items()},
            "averaged_over": self.weights,
        }


def score_line(scores: Mapping[str, Any], names: Sequence[str] = METRICS) -> str:
    def shown(name: str) -> str:
        return "n/a" if scores[name] is None else f"{scores[name]:.{2 if name.startswith('S_') else 4}f}"

    return "  ".join(f"{name} {shown(name)}" for name in names)


def judged_line(result: Mapping[str, Any]) -> str:
    return f"{score_line(result, JUDGED)} (model-judged, on the {result['review']['shown']})"


def describe_summary(summary: Mapping[str, Any]) -> list[str]:
    over = summary["averaged_over"]
    lines = [
        "{scored:,} scored, {skipped:,} skipped; protocol {protocol}. Means:".format(**summary),
        score_line(summary),
    ]
    if judged := max(over[name] for name in AESTHETICS):
        mockups = f", {summary['judged_on_mockups']:,} of them mock-ups" * bool(summary["judged_on_mockups"])
        lines.append(f"{score_line(summary, JUDGED)} (model-judged: {judged:,} layouts{mockups})")
    if over["inference_time"]:
        lines.append(
            f"Inference time {summary['inference_time']:.3g} s (given for {over['inference_time']:,})"
        )
    return lines
