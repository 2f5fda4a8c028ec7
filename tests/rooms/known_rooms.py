"""Rooms whose answer is known. These seeds took no part in fitting the rules."""

from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
from msgspec.structs import asdict

from evals.rooms.cases import make_case
from validate_layout.common.sources import source_of
from validate_layout.measure.measure import measure
from validate_layout.model.region import Region
from validate_layout.verdict.measured import measured_opinion

SEEDS = (900, 901, 902)


@cache
def case(kind, seed=SEEDS[0], spare=True):
    return make_case(seed, kind, (600, 400), spare=spare)


def pictures(kind, **options):
    return case(kind, **options).reference.pixels, case(kind, **options).render.pixels


def measurement_of(reference, render, depth=None):
    files = source_of(reference, "the photo"), source_of(render, "the render")
    return measure(*files, (files[0].sha256(), files[1].sha256()), depth).measurement


def opinion_of(measurement, ignore=(), keep_furniture=False):
    return measured_opinion(measurement, Region.of_boxes(ignore), keep_furniture=keep_furniture)


def measured(reference, render, **question):
    """The measurement's fields, and over them the opinion's."""
    measurement = measurement_of(reference, render)
    fields = {**asdict(measurement), "alignment": np.array(measurement.alignment)}
    return SimpleNamespace(**fields | vars(opinion_of(measurement, **question)))


def kinds(opinion):
    return [finding.kind for finding in opinion.findings]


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


def with_masonry(picture, box):
    """Courses of stones, as on a chimney breast or a stair."""
    picture, (left, top, right, bottom) = picture.copy(), box
    stones = np.random.default_rng(0).integers(
        60, 200, ((bottom - top) // 8, (right - left) // 14, 1), np.uint8
    )
    picture[top:bottom, left:right] = cv2.resize(stones, (right - left, bottom - top), interpolation=0)[
        ..., None
    ]
    return picture
