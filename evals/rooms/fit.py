"""Fits the numbers in measure/evidence/rules.py and verdict/surveyed.py, and cross-validates them by source.

    python -m evals.rooms.fit PAIRS

The overall doubt is fitted to the real pairs. Each rule is fitted to fire on the faults that it is for, and
nowhere in kept rooms: in the real pairs, in those with a window painted over, and in generated rooms.
"""

import argparse
import zlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, product
from pathlib import Path

import cv2
import numpy as np
from msgspec import structs
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from evals.rooms.cases import FAITHFUL, FAULTS, make_case
from evals.rooms.labelled import LabelledPair, is_on, read_labelled
from evals.rooms.opinion import opinion_of
from evals.rooms.scores import judged, table
from evals.rooms.wall_up import painted_faults
from validate_layout.common.arrays import Floats, Pixels
from validate_layout.common.boxes import box_around
from validate_layout.common.pictures import read_photo
from validate_layout.measure.align.transform import from_box
from validate_layout.measure.evidence.changed_openings import changed_openings
from validate_layout.measure.evidence.openings import Suspects, opening_suspects
from validate_layout.measure.evidence.overlay import overlay
from validate_layout.measure.evidence.rules import RULES, Rule
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import study
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.measurement import Measurement
from validate_layout.model.region import Region
from validate_layout.verdict.measured import Opinion
from validate_layout.verdict.surveyed import MOST_OVERALL, Judged, signs, surveyed_doubts

FOLDS = 5
SEEDS = range(16)  # of the generated rooms; the odd ones are spare
SUSPECTS_A_PAIR = 12
# The kinds of fault that each rule is for, by the start of their names.
MEANT_FOR = {
    "window": ("window_removed", "window_added", "window_moved", "opening_"),
    "walled_up": ("opening_",),
    "door": ("door_removed", "door_added", "door_moved"),
}
# What each group of pairs weighs in all. Real kept rooms are few, and their false alarms matter most.
WEIGHTS = {"real kept": 400, "made kept": 400, "real changed": 15, "made changed": 150}
# Keeps each condition's width near a fifth of its cue's spread, so that no rule hangs on a knife's edge.
SOFTNESS, USUAL_STEEPNESS = 1.6, 1.6
# The share of the real kept rooms that the overall doubt lets pass. The other doubts hold back more.
KEPT_CLEARED = 0.65


@dataclass(frozen=True)
class Example:
    pair: LabelledPair
    measurement: Measurement
    suspects: Suspects | None  # both None where the pictures do not align
    surveyed: Judged | None

    @property
    def fold(self) -> int:
        return zlib.crc32(self.pair.source.encode()) % FOLDS

    def opinion(self, rules: dict[str, Rule], weights: tuple[float, ...]) -> Opinion:
        outlines = {rule.shape for rule in rules.values()}
        findings = [finding for finding in self.measurement.findings if finding.shape not in outlines]
        if self.suspects and self.surveyed:
            findings += [*changed_openings(self.suspects, rules), *surveyed_doubts(self.surveyed, weights)]
        return opinion_of(structs.replace(self.measurement, findings=tuple(findings), survey=None))


def example(pair: LabelledPair, *pictures: Pixels) -> Example:
    reference, render = map(study, pictures)
    found = measure_layout(reference, render)
    if not found.survey:
        return Example(pair, found, None, None)
    homography = np.linalg.inv(from_box(render.content)) @ found.alignment @ from_box(reference.content)
    suspects = opening_suspects(overlay(reference, render, homography))
    return Example(pair, found, suspects, Judged.of(found.survey, reference.content, Region()))


def real_examples(pair: LabelledPair) -> list[Example]:
    pictures = read_photo(pair.reference).pixels, read_photo(pair.render).pixels
    painted = [
        example(replace(pair, changed=True, changes=(box,), kind=kind), reference, render)
        for kind, reference, render, box in (() if pair.changed else painted_faults(*pictures))
    ]
    return [example(replace(pair, kind=""), *pictures), *painted]


def generated_example(which: tuple[int, str]) -> Example:
    case = make_case(*which, spare=which[0] % 2 == 1)
    changes = tuple(change.box for change in case.changes)
    pair = LabelledPair(case.id, Path(), Path(), case.shell == "changed", changes, case.id, case.kind)
    return example(pair, case.reference.pixels, case.render.pixels)


def overall_weights(examples: Sequence[Example]) -> tuple[float, ...]:
    """A logistic regression with a ridge, whose offset then sets how many kept rooms pass."""
    real = [one for one in examples if not one.pair.kind]
    rows = np.array([signs(one.surveyed) for one in real if one.surveyed])
    changed = np.array([one.pair.changed for one in real if one.surveyed])
    weights, ridge = np.zeros(rows.shape[1]), np.diag(2 * rows.var(axis=0))
    for _ in range(10):  # Newton's method
        chance = expit(rows @ weights)
        curvature = (rows.T * chance * (1 - chance)) @ rows + ridge
        weights += np.linalg.solve(curvature, rows.T @ (changed - chance) - ridge @ weights)
    kept = [
        float(weights @ signs(one.surveyed)) if one.surveyed else 99 for one in real if not one.pair.changed
    ]
    weights[0] += logit((DOUBTFUL / MOST_OVERALL) ** 2) - np.quantile(kept, KEPT_CLEARED)
    return tuple(weights.tolist())


def fitted(name: str, examples: Sequence[Example]) -> Rule:
    rule = RULES[name]
    used = [
        (one.pair, one.suspects)
        for one in examples
        if one.suspects
        and (not one.pair.changed or not one.pair.kind or one.pair.kind.startswith(MEANT_FOR[name]))
    ]
    groups = [
        f"{'made' if pair.kind else 'real'} {'changed' if pair.changed else 'kept'}" for pair, _ in used
    ]
    weight = np.array([WEIGHTS[group] / groups.count(group) for group in groups])
    changed = np.array([pair.changed for pair, _ in used])
    spread = np.array(
        [np.concatenate([found.cues[cue] for _, found in used]).std() for cue in rule.conditions]
    )
    for _ in range(3):  # the strongest suspects change as the rule does
        cues = np.array([_strongest(rule, pair, found) for pair, found in used])
        rule = _improved(rule, cues, spread, changed, weight)
    return rule


def _strongest(rule: Rule, pair: LabelledPair, suspects: Suspects) -> Floats:
    """Cues of the suspects that may explain the label; NaN where there are too few."""
    rows: list[int] = []
    for row in np.argsort(-rule.strength(suspects.cues), kind="stable")[:200]:
        if len(rows) == SUSPECTS_A_PAIR:
            break
        box = box_around(suspects.outlines[row], 0.07) if pair.changed else None
        if box is None or any(is_on(box, change) for change in pair.changes):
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


def fit_all(examples: Sequence[Example]) -> tuple[dict[str, Rule], tuple[float, ...]]:
    return {name: fitted(name, examples) for name in RULES}, overall_weights(examples)


def report(examples: Sequence[Example]) -> None:
    rules, weights = fit_all(examples)
    print("OVERALL =", tuple(round(weight, 2) for weight in weights))
    for name, rule in rules.items():
        print(name, {cue: (float(f"{h:.3g}"), float(f"{w:.2g}")) for cue, (h, w) in rule.conditions.items()})
    without = [fit_all([one for one in examples if one.fold != fold]) for fold in range(FOLDS)]
    for title, kinds in (("real", ("",)), ("generated", (*FAITHFUL, *FAULTS))):
        members = [one for one in examples if one.pair.kind in kinds]
        pairs = [one.pair for one in members]
        columns = {
            "fitted to all": judged(pairs, [one.opinion(rules, weights) for one in members]),
            "cross-validated": judged(pairs, [one.opinion(*without[one.fold]) for one in members]),
        }
        print(f"\n{title}\n{table(columns, [pair.source for pair in pairs])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    pairs = read_labelled(parser.parse_args().pairs)
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        real = chain.from_iterable(pool.map(real_examples, pairs))
        examples = [*real, *pool.map(generated_example, product(SEEDS, (*FAITHFUL, *FAULTS)))]
    report(examples)


if __name__ == "__main__":
    main()
