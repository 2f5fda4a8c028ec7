"""Fits the numbers of the verdict's rules, and reports them cross-validated by source.

    python -m evals.rooms.fit PAIRS...

Each rule is fitted to fire on the labelled change of the faults that it is for, and nowhere in kept rooms.
A pair without a `kind` is a real one, and any rule may explain it. The output goes in verdict/rules.py.
"""

import argparse
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from evals.rooms.labelled import LabelledPair, is_on, read_labelled
from evals.rooms.scores import judged, table
from validate_layout.common.arrays import Floats
from validate_layout.common.boxes import box_around
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.fit import Alignment, align
from validate_layout.measure.evidence.gather import Evidence, gather
from validate_layout.measure.evidence.sides import overlay
from validate_layout.measure.framing import framing_of
from validate_layout.measure.pair import study
from validate_layout.measure.rules import RULES, Rule
from validate_layout.measure.weigh import weigh
from validate_layout.model.measurement import Framing, Measurement

FOLDS = 5
SUSPECTS_A_PAIR = 12
# The kinds of fault that each rule is for, by the start of their names.
FAULTS = {
    "window": ("window_removed", "window_added", "window_moved", "opening_"),
    "walled_up": ("opening_",),
    "door": ("door_removed", "door_added", "door_moved"),
    "frame": ("door_", "window_resized", "window_moved"),
    "resized": ("door_resized", "window_resized"),
    "ceiling": ("ceiling_raised", "wall_moved"),
    "corner": ("wall_moved",),
}
# What each group of pairs weighs in all. Real kept rooms are few, and their false alarms matter most.
WEIGHTS = {"real kept": 400, "made kept": 400, "real changed": 15, "made changed": 150}
# Keeps each condition's width near a fifth of its cue's spread, so that no rule hangs on a knife's edge.
SOFTNESS, USUAL_STEEPNESS = 1.6, 1.6


@dataclass(frozen=True)
class Seen:
    pair: LabelledPair
    evidence: Evidence
    fit: Alignment
    framing: Framing

    @property
    def fold(self) -> int:
        return zlib.crc32(self.pair.source.encode()) % FOLDS

    def decided(self, rules: dict[str, Rule]) -> Measurement:
        return weigh(self.evidence, self.fit, self.framing, keep_furniture=False, rules=rules)


def see(pair: LabelledPair) -> Seen:
    reference, render = (study(read_photo(path).pixels) for path in (pair.reference, pair.render))
    fit = align(reference, render)
    return Seen(
        pair,
        gather(overlay(reference, render, fit.homography, None)),
        fit,
        framing_of(reference, render, fit),
    )


def fitted(name: str, everything: list[Seen]) -> Rule:
    rule = RULES[name]
    used = [
        seen
        for seen in everything
        if not seen.pair.changed
        or seen.pair.kind.startswith(FAULTS[name])
        or (not seen.pair.kind and seen.framing.kind != "unknown")
    ]
    groups = [f"{'made' if s.pair.kind else 'real'} {'changed' if s.pair.changed else 'kept'}" for s in used]
    weight = np.array([WEIGHTS[group] / groups.count(group) for group in groups])
    changed = np.array([seen.pair.changed for seen in used])
    spread = np.array(
        [
            np.concatenate([s.evidence.suspects[rule.family].cues[cue] for s in used]).std()
            for cue in rule.conditions
        ]
    )
    for _ in range(2):  # the strongest suspects change as the rule does
        cues = np.array([_strongest(rule, seen) for seen in used])
        rule = _improved(rule, cues, spread, changed, weight)
    return rule


def _strongest(rule: Rule, seen: Seen) -> Floats:
    """Cues of the suspects that may explain the label; NaN where there are too few."""
    suspects = seen.evidence.suspects[rule.family]
    rows: list[int] = []
    for row in np.argsort(-rule.strength(suspects.cues), kind="stable")[:200]:
        if len(rows) == SUSPECTS_A_PAIR:
            break
        box = box_around(suspects.shapes[row] / seen.evidence.size, 0.07) if seen.pair.changed else None
        if box is None or any(is_on(box, change) for change in seen.pair.changes):
            rows.append(row)
    cues = np.full((SUSPECTS_A_PAIR, len(rule.conditions)), np.nan)
    cues[: len(rows)] = np.column_stack([suspects.cues[cue][rows] for cue in rule.conditions])
    return cues


def _improved(rule: Rule, cues: Floats, spread: Floats, changed: Floats, weight: Floats) -> Rule:
    half, width = np.array(list(rule.conditions.values())).T
    absent, scaled = np.isnan(cues[..., 0]), np.nan_to_num((cues - half) / spread)
    pairs = np.arange(len(cues))

    def loss(numbers: Floats) -> tuple[float, Floats]:
        shift, steepness = np.split(numbers, 2)
        slope = np.sign(width) * np.exp(steepness)
        margins = (scaled - shift) * slope
        logs = log_expit(margins).sum(axis=2) - 50 * absent
        best = logs.argmax(axis=1)
        margin, strength = margins[pairs, best], np.exp(logs[pairs, best])
        # The floors keep a few hopeless pairs from steering the fit.
        likelihood = np.where(changed, 0.02 + 0.98 * strength, 0.995 - 0.98 * strength)
        pull = (weight * np.where(changed, -0.98, 0.98) * strength / likelihood)[:, None] * expit(-margin)
        strain = steepness - USUAL_STEEPNESS
        gradient = np.r_[-(pull * slope).sum(axis=0), (pull * margin).sum(axis=0) + 2 * SOFTNESS * strain]
        return -weight @ np.log(likelihood) + SOFTNESS * strain @ strain, gradient

    start = np.r_[np.zeros(len(half)), np.log(spread / np.abs(width))]
    shift, steepness = np.split(minimize(loss, start, jac=True, method="L-BFGS-B").x, 2)
    numbers = zip(half + shift * spread, np.sign(width) * spread / np.exp(steepness), strict=True)
    return replace(
        rule,
        conditions={cue: (float(h), float(w)) for cue, (h, w) in zip(rule.conditions, numbers, strict=True)},
    )


def report(sets: dict[str, list[Seen]]) -> None:
    everything = [seen for members in sets.values() for seen in members]
    for name in RULES:
        print(
            name,
            {
                cue: (float(f"{h:.3g}"), float(f"{w:.2g}"))
                for cue, (h, w) in fitted(name, everything).conditions.items()
            },
        )
    without = [
        {name: fitted(name, [seen for seen in everything if seen.fold != fold]) for name in RULES}
        for fold in range(FOLDS)
    ]
    for title, members in sets.items():
        pairs = [seen.pair for seen in members]
        columns = {
            "as shipped": judged(pairs, [seen.decided(RULES) for seen in members]),
            "cross-validated": judged(pairs, [seen.decided(without[seen.fold]) for seen in members]),
        }
        print(f"\n{title}\n{table(columns, [pair.source for pair in pairs])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path, nargs="+")
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        sets = {
            str(path): list(pool.map(see, [pair for pair in read_labelled(path) if pair.kind != "mirrored"]))
            for path in parser.parse_args().pairs
        }
    report(sets)


if __name__ == "__main__":
    main()
