"""Chooses among the ways in which the reference may lie in the render.

The fit that matches most lines is often the wrong one: it follows a window that slid, and so hides the slide.
So the choice starts from the frame as it is, and a bolder fit must keep the lines that already matched.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.refine import (
    ANY_MOVE,
    SLIPS,
    STRETCH_AND_SHIFT,
    ZOOM_AND_SHIFT,
    likeness,
    refine,
    stretches_of,
)
from validate_layout.measure.align.search import Guess, coarse_guesses
from validate_layout.measure.align.transform import project, unit_grid
from validate_layout.measure.study import Study, mirrored

GUESSES_REFINED = 3
MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
# Rooms are often nearly symmetric, so the mirror image must be better by this factor.
MIRROR_MARGIN = 1.5
LEAST_MIRROR_CORRELATION = 0.27
# A bolder fit must add this much agreement, and so many times what it loses: few for a crop or a wider
# view, which editors often make, and many for a pan or a squeeze, which they seldom do.
LEAST_GAIN, USUAL_PRICE, UNUSUAL_PRICE = 0.015, 3, 12
# Editors round a picture's size, which shifts and squeezes it by up to these shares.
LOOSE_SHIFT, LOOSE_SQUEEZE = 0.025, 0.05
# Perspective may correct a fit by this share of the picture. More would bend it round a longer wall.
MOST_PERSPECTIVE = 0.025
SAME_GUESS = 0.025
# A fit with this much agreement, whose lines lie within so many pixels, leaves nothing to gain.
GOOD_AGREEMENT, TIGHT = 0.22, 1.5


@dataclass(frozen=True)
class Alignment:
    homography: Floats  # from fractions of the reference to fractions of the render
    agreement: float  # of the lines, to the pixel
    correlation: float  # of the pictures at large; two unrelated rooms reach about 0.17
    mirrored: bool
    drift: float  # how far the matching lines still lie apart, as a share of the reference's width

    @property
    def resemblance(self) -> float:
        return float(np.clip((self.agreement + self.correlation) / 2, 0, 1))


@dataclass(frozen=True)
class _Fit:
    homography: Floats
    likeness: Floats  # of both pictures' stretches, by slip
    weight: Floats

    @property
    def agreement(self) -> float:
        return float(self.weight @ self.likeness[:, SLIPS == 0].ravel())

    @property
    def is_tight(self) -> bool:
        return self.agreement > GOOD_AGREEMENT and self.drift() < TIGHT

    def gain_over(self, anchor: "_Fit", price: float) -> float:
        held = anchor.likeness[:, abs(SLIPS) <= 1].max(axis=1)
        still = self.likeness[:, abs(SLIPS) <= 2].max(axis=1)
        lost = self.weight @ np.maximum(held - still - 0.3, 0)  # a smaller fall is noise
        return float(self.agreement - anchor.agreement - price * lost - LEAST_GAIN)

    def drift(self) -> float:
        """In pixels: the slip that nine in ten of the plainly matching stretches stay within."""
        matching = self.weight * (self.likeness.max(axis=1) > 0.5)
        by_slip = np.bincount(abs(SLIPS)[self.likeness.argmax(axis=1)], matching, SLIPS[-1] + 1)
        within = np.r_[0, by_slip.cumsum()] / (by_slip.sum() + 1e-9)
        return float(np.interp(0.9, within, np.r_[0, np.arange(len(by_slip)) + 0.5]))


def align(reference: Study, render: Study) -> Alignment:
    straight, flipped = coarse_guesses(reference.field, render.field)
    fit, correlation, is_mirrored = _best_fit(reference, render, straight), straight[0].correlation, False
    if flipped[0].correlation > max(correlation, LEAST_MIRROR_CORRELATION):
        other = _best_fit(reference, mirrored(render), flipped)
        if other.agreement > MIRROR_MARGIN * fit.agreement:
            fit, correlation, is_mirrored = other, flipped[0].correlation, True
    homography = MIRROR @ fit.homography if is_mirrored else fit.homography
    return Alignment(homography, fit.agreement, correlation, is_mirrored, fit.drift() / reference.size[0])


def is_reframing(reference: Study, render: Study, homography: Floats) -> bool:
    """Whether cropping, widening, resizing or levelling can give this mapping. None of them pans sideways."""
    sides = project(homography, np.array([[0, 0.5], [1, 0.5], [0.5, 0], [0.5, 1]]))
    low, high = sides[[0, 2], [0, 1]], sides[[1, 3], [0, 1]]
    pans = min(low[0], high[0] - 1) > LOOSE_SHIFT or max(low[0], high[0] - 1) < -LOOSE_SHIFT
    width, height = np.maximum(high - low, 1e-6)
    # Anything between keeping the room's proportions and stretching it to fill the new frame.
    to_scale = np.log(reference.size[0] * render.size[1] / (reference.size[1] * render.size[0]))
    return not pans and abs(np.log(width / height) - to_scale / 2) < abs(to_scale) / 2 + LOOSE_SQUEEZE


def _best_fit(reference: Study, render: Study, guesses: list[Guess]) -> _Fit:
    forward, backward = stretches_of(reference), stretches_of(render)
    weight = np.concatenate([s.weight / max(s.weight.sum(), 3.0) / 2 for s in (forward, backward)])

    def fit_of(homography: Floats) -> _Fit:
        there = likeness(reference, forward, render, homography)
        back = likeness(render, backward, reference, np.linalg.inv(homography))
        return _Fit(homography, np.vstack([there, back]), weight)

    best = fit_of(np.eye(3))
    if best.is_tight:
        return best
    usual, unusual = [], []
    for start in _starts(guesses):
        for moves in (STRETCH_AND_SHIFT, ZOOM_AND_SHIFT):
            fit = fit_of(refine(reference, forward, render, start, moves))
            if is_reframing(reference, render, fit.homography):
                usual.append(fit)
                break
            unusual.append(fit)
    best = _earned(_earned(best, usual, USUAL_PRICE), unusual, UNUSUAL_PRICE)
    if not best.is_tight:
        tilted = refine(reference, forward, render, best.homography, ANY_MOVE)
        if _distance(tilted, best.homography) < MOST_PERSPECTIVE:
            best = _earned(best, [fit_of(tilted)], USUAL_PRICE)
    return best


def _earned(anchor: _Fit, bolder: list[_Fit], price: float) -> _Fit:
    return max([anchor, *bolder], key=lambda fit: 0 if fit is anchor else fit.gain_over(anchor, price))


def _starts(guesses: list[Guess]) -> list[Floats]:
    starts = [np.eye(3)]
    for guess in guesses:
        if len(starts) > GUESSES_REFINED or guess.correlation < 0.6 * guesses[0].correlation:
            break
        if all(_distance(guess.homography, start) > SAME_GUESS for start in starts):
            starts.append(guess.homography)
    return starts


def _distance(one: Floats, other: Floats) -> float:
    grid = unit_grid(4)
    return float(np.linalg.norm(project(one, grid) - project(other, grid), axis=1).mean())
