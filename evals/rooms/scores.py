"""The accuracy table: its figures, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from evals.rooms.labelled import LabelledPair, is_on
from validate_layout.common.arrays import Floats, Mask
from validate_layout.verdict.measured import Opinion

RESAMPLES = 1000


@dataclass(frozen=True)
class Judged:
    """One row a pair."""

    changed: Mask
    score: Floats
    verdict: Floats
    located: Floats  # 1 or 0; NaN where no change is labelled or nothing is located

    def take(self, rows: Floats) -> "Judged":
        return Judged(self.changed[rows], self.score[rows], self.verdict[rows], self.located[rows])


def judged(pairs: Sequence[LabelledPair], opinions: Sequence[Opinion]) -> Judged:
    located = [
        any(is_on(finding.box, change) for finding in opinion.findings[:3] for change in pair.changes)
        if pair.changed and pair.changes
        else np.nan
        for pair, opinion in zip(pairs, opinions, strict=True)
    ]
    return Judged(
        np.array([pair.changed for pair in pairs]),
        np.array([opinion.score for opinion in opinions]),
        np.array([opinion.verdict for opinion in opinions]),
        np.array(located, float),
    )


def gated(pairs: Sequence[LabelledPair], scores: Sequence[float], threshold: float) -> Judged:
    """A bare number with a pass mark, for comparison."""
    score = np.array(scores)
    changed = np.array([pair.changed for pair in pairs])
    return Judged(changed, score, np.where(score >= threshold, "PASS", "FAIL"), np.full(len(pairs), np.nan))


def _mean(values: Floats) -> float:
    return float(values.mean()) if values.size else float("nan")


def _auc(rows: Judged) -> float:
    return _mean(0.5 + 0.5 * np.sign(rows.score[~rows.changed, None] - rows.score[rows.changed]))


FIGURES: dict[str, tuple[Callable[[Judged], float], str]] = {
    "AUC": (_auc, ".2f"),
    "changed rooms that PASS": (lambda rows: _mean(rows.verdict[rows.changed] == "PASS"), ".0%"),
    "kept rooms that FAIL": (lambda rows: _mean(rows.verdict[~rows.changed] == "FAIL"), ".0%"),
    "kept rooms that PASS": (lambda rows: _mean(rows.verdict[~rows.changed] == "PASS"), ".0%"),
    "left to REVIEW": (lambda rows: _mean(rows.verdict == "REVIEW"), ".0%"),
    "one of the first three findings on a change": (
        lambda rows: _mean(rows.located[rows.located >= 0]),
        ".0%",
    ),
}


def table(columns: dict[str, Judged], sources: Sequence[str]) -> str:
    """Markdown. The 95% intervals resample whole sources, since pairs of one source share rooms."""
    groups = [np.flatnonzero(np.array(sources) == source) for source in sorted(set(sources))]
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    samples = [np.concatenate([groups[index] for index in draw]) for draw in draws]
    lines = ["| | " + " | ".join(columns) + " |", "|---" * (len(columns) + 1) + "|"]
    for name, (figure, form) in FIGURES.items():
        cells = []
        for rows in columns.values():
            if np.isnan(value := figure(rows)):
                cells.append("")
                continue
            low, high = np.nanpercentile([figure(rows.take(sample)) for sample in samples], [2.5, 97.5])
            cells.append(f"{value:{form}} ({low:{form}} to {high:{form}})")
        lines.append(f"| {name} | " + " | ".join(cells) + " |")
    return "\n".join(lines)
