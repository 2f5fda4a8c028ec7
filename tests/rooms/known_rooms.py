"""Rooms whose answer is known. These seeds took no part in fitting the rules."""

from functools import cache

import cv2
import numpy as np

from evals.rooms.cases import make_case
from validate_layout.measure.pair import measure, study
from validate_layout.model.measurement import verdict_of

SEEDS = (900, 901, 902)


def verdict_in(measurement):
    return verdict_of(measurement.score)


@cache
def case(kind, seed=SEEDS[0], spare=True):
    return make_case(seed, kind, (600, 400), spare=spare)


def pictures(kind, **options):
    return case(kind, **options).reference.pixels, case(kind, **options).render.pixels


def measured(reference, render, **options):
    return measure(study(reference), study(render), **options)


def kinds(measurement):
    return [finding.kind for finding in measurement.findings]


def flat_room(
    *, window=(200, 130, 300, 230), door=True, ceiling=70, corner=480, sofa=None, wall=(170, 160, 150)
):
    """Seen head-on, with every position known to the pixel."""
    picture = np.full((400, 600, 3), wall, np.uint8)
    shade = tuple(int(value * 0.8) for value in wall)
    for points, colour in (
        ([(0, 0), (600, 0), (corner, ceiling), (100, ceiling)], (205, 205, 200)),
        ([(0, 0), (100, ceiling), (100, 320), (0, 400)], shade),
        ([(600, 0), (corner, ceiling), (corner, 320), (600, 400)], shade),
        ([(0, 400), (100, 320), (corner, 320), (600, 400)], (110, 80, 60)),
    ):
        cv2.fillPoly(picture, [np.array(points)], colour, cv2.LINE_AA)
    if window:
        cv2.rectangle(picture, window[:2], window[2:], (250, 252, 255), -1)
        cv2.rectangle(picture, window[:2], window[2:], (60, 60, 60), 4)
    if door:
        cv2.rectangle(picture, (115, 140), (170, 320), (90, 70, 60), -1)
    if sofa:
        cv2.rectangle(picture, (sofa, 255), (sofa + 110, 335), (40, 90, 130), -1)
    return cv2.GaussianBlur(picture, (0, 0), 0.7)
