"""Chooses among the ways in which the reference may lie in the render."""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.refine import agreement, refine, stretches_of
from validate_layout.measure.align.search import Guess, coarse_guesses
from validate_layout.measure.align.transform import project, unit_grid
from validate_layout.measure.study import Study, mirrored

GUESSES_REFINED = 3
MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
# Most renders keep the frame, so another placement must agree this much better.
HOME_ADVANTAGE = 0.03
# Rooms are often nearly symmetric, so the mirror image must be better by this factor.
MIRROR_MARGIN = 1.5
LEAST_MIRROR_CORRELATION = 0.27


@dataclass(frozen=True)
class Alignment:
    homography: Floats  # from fractions of the reference to fractions of the render
    agreement: float  # of the lines, to the pixel
    correlation: float  # of the pictures at large; two unrelated rooms reach about 0.17
    mirrored: bool


def align(reference: Study, render: Study) -> Alignment:
    straight, flipped = coarse_guesses(reference.field, render.field)
    homography, score = _best_fit(reference, render, straight)
    if flipped[0].correlation > straight[0].correlation:
        other, other_score = _best_fit(reference, mirrored(render), flipped)
        if other_score > MIRROR_MARGIN * score and flipped[0].correlation > LEAST_MIRROR_CORRELATION:
            return Alignment(MIRROR @ other, other_score, flipped[0].correlation, mirrored=True)
    return Alignment(homography, score, straight[0].correlation, mirrored=False)


def _best_fit(reference: Study, render: Study, guesses: list[Guess]) -> tuple[Floats, float]:
    forward, backward = stretches_of(reference), stretches_of(render)

    def both_ways(homography: Floats) -> float:
        there = agreement(reference, forward, render, homography)
        return (there + agreement(render, backward, reference, np.linalg.inv(homography))) / 2

    starts = [np.eye(3)]
    for guess in guesses:
        if len(starts) > GUESSES_REFINED or guess.correlation < 0.6 * guesses[0].correlation:
            break
        if all(_distance(guess.homography, start) > 0.025 for start in starts):
            starts.append(guess.homography)
    fits = [np.eye(3), *(refine(reference, forward, render, start) for start in starts)]
    scores = [both_ways(fit) for fit in fits]
    handicaps = [HOME_ADVANTAGE * min(1, _distance(fit, fits[0]) / 0.012) for fit in fits]
    best = int(np.argmax(np.subtract(scores, handicaps)))
    return fits[best], scores[best]


def _distance(one: Floats, other: Floats) -> float:
    grid = unit_grid(4)
    return float(np.linalg.norm(project(one, grid) - project(other, grid), axis=1).mean())
