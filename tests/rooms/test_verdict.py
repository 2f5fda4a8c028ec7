"""The verdict on rooms whose answer is known. These seeds took no part in fitting the rules."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.rooms.cases import FAITHFUL, FAULTS
from evals.rooms.labelled import is_on
from evals.rooms.stability import resaved
from tests.rooms.known_rooms import SEEDS, case, flat_room, kinds, measured, pictures
from validate_layout.measure.align.transform import project
from validate_layout.measure.likeness import clear_best, resemblance
from validate_layout.measure.study import study
from validate_layout.model.finding import DOUBTFUL
from validate_layout.verdict.measured_words import prompt_sentence, sentence


def test_faithful_rooms_mostly_pass_and_hardly_fail():
    verdicts = [
        measured(*pictures(kind, seed=s, spare=s % 2 == 0)).verdict for kind in FAITHFUL for s in SEEDS
    ]
    assert verdicts.count("FAIL") <= 0.05 * len(verdicts)
    assert verdicts.count("PASS") >= 0.7 * len(verdicts)


def test_faults_hardly_pass_and_a_finding_lies_on_them():
    cases = [case(kind, seed, seed % 2 == 0) for kind in FAULTS for seed in SEEDS + (903,)]
    results = [measured(one.reference.pixels, one.render.pixels) for one in cases]
    located = [
        any(is_on(finding.box, one.changes[0].box) for finding in result.findings[:3])
        for one, result in zip(cases, results, strict=True)
    ]
    assert sum(result.verdict == "PASS" for result in results) <= 0.05 * len(cases)
    assert np.mean(located) >= 0.7


@pytest.mark.parametrize(
    ("kind", "verdict"),
    [
        ("recoloured", "PASS"),
        ("recompressed", "PASS"),
        ("night", "PASS"),
        ("new_floor", "PASS"),
        ("from_lines", "PASS"),
        ("window_removed", "FAIL"),
        ("window_added", "FAIL"),
        ("another_room", "REVIEW"),
    ],
)
def test_plain_cases_are_decided(kind, verdict):
    assert measured(*pictures(kind)).verdict == verdict


def test_the_same_picture_passes_with_nothing_to_say():
    picture = pictures("restyled", spare=False)[0]
    result = measured(picture, picture)
    assert (result.verdict, result.framing.kind, result.findings) == ("PASS", "same", ())
    assert result.score > 0.95


def scaled(factors):
    return lambda picture: np.clip(picture * np.array(factors), 0, 255).astype(np.uint8)


CHANGES = {
    "small": (None, lambda picture: cv2.resize(picture, (384, 256), interpolation=cv2.INTER_AREA)),
    "large": (None, lambda picture: cv2.resize(picture, (2400, 1600), interpolation=cv2.INTER_CUBIC)),
    "jpeg": (lambda picture: resaved(picture, 50),) * 2,
    "darker": (None, scaled(0.6)),
    "brighter": (None, scaled(1.15)),
    "warm": (None, scaled([1.05, 1, 0.88])),
    "cool": (scaled([0.9, 1, 1.05]), None),
    "both mirrored": (lambda picture: cv2.flip(picture, 1),) * 2,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(("kind", "verdict"), [("restyled", "PASS"), ("window_added", "FAIL")])
def test_the_verdict_ignores(change, kind, verdict):
    pair = [
        edit(picture) if edit else picture
        for edit, picture in zip(CHANGES[change], pictures(kind), strict=True)
    ]
    assert measured(*pair).verdict == verdict


def test_the_same_pair_gets_the_same_answer():
    first, second = (measured(*pictures("door_moved")) for _ in range(2))
    assert (first.score, first.findings) == (second.score, second.findings)


def test_a_crop_is_found_and_passes():
    reference, render = pictures("restyled")
    result = measured(reference, render[20:360, 60:570])
    assert (result.verdict, result.framing.kind) == ("PASS", "reframed")
    assert project(result.alignment, np.array([[0.1, 0.05], [0.95, 0.9]])) == pytest.approx(
        np.array([[0, 0], [1, 1]]), abs=0.015
    )
    assert result.framing.scale == pytest.approx(1 / 0.85, abs=0.02)
    assert result.framing.visible_share == pytest.approx(0.85**2, abs=0.03)


def test_a_stretch_is_reframing():
    reference, render = pictures("restyled")
    result = measured(reference, cv2.resize(render, (512, 512)))
    assert (result.verdict, result.framing.kind) == ("PASS", "reframed")


def test_half_the_room_out_of_view_is_for_review():
    reference = pictures("restyled")[0]
    result = measured(reference, reference[:, 150:450])
    assert (result.verdict, kinds(result)[0]) == ("REVIEW", "out_of_view")
    assert result.findings[0].share == pytest.approx(0.5, abs=0.05)


def test_a_mirrored_render_is_named():
    result = measured(*pictures("mirrored"))
    assert (result.verdict, result.framing.kind, kinds(result)) == ("FAIL", "mirrored", ["mirrored"])


def test_a_symmetric_room_is_not_called_mirrored():
    room = flat_room(window=(250, 130, 350, 230), door=False, corner=500)
    assert measured(room, cv2.flip(room, 1)).verdict == "PASS"


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        ({"window": None}, "structure_lost", "opening left of the middle is gone"),
        ({"door": False}, "structure_lost", "door-like outline on the left is gone"),
        ({"window": (350, 130, 450, 230)}, "structure_moved", "moved right by about 25%"),
        ({"window": (200, 130, 340, 230)}, "structure_moved", "moved right by about 7%"),
        ({"ceiling": 38}, "structure_moved", "moved up by about 8%"),
        ({"corner": 420}, "structure_moved", "moved left by about 10%"),
    ],
)
def test_findings_say_what_changed_and_how_far(change, kind, words):
    result = measured(flat_room(), flat_room(wall=(140, 160, 170), **change))
    assert result.verdict != "PASS"
    assert any(f.kind == kind and words in sentence(f) for f in result.findings[:3]), result.findings
    assert prompt_sentence(result.findings[0])


def test_moved_furniture_is_told_and_counts_only_when_asked():
    pair = flat_room(sofa=200), flat_room(sofa=350)
    free, strict = measured(*pair), measured(*pair, keep_furniture=True)
    moved = next(finding for finding in free.findings if finding.kind == "furniture_moved")
    assert (free.verdict, strict.verdict) == ("PASS", "FAIL")
    assert moved.severity < DOUBTFUL and "right by about 25%" in sentence(moved)
    assert measured(pair[0], flat_room(sofa=200, wall=(140, 160, 170)), keep_furniture=True).verdict == "PASS"


@pytest.mark.parametrize(
    "picture",
    [
        np.broadcast_to(np.linspace(60, 200, 600).astype(np.uint8)[:, None], (400, 600, 3)).copy(),
        cv2.circle(np.full((400, 600, 3), 200, np.uint8), (300, 200), 70, (30, 30, 30), -1),
    ],
    ids=["gradient", "disc"],
)
def test_too_little_structure_is_for_review(picture):
    result = measured(picture, picture)
    assert (result.verdict, kinds(result)) == ("REVIEW", ["too_little_structure"])


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_render_fails_despite_noise_and_a_watermark(level):
    blank = np.clip(np.random.default_rng(0).normal(level, 2, (400, 600, 3)), 0, 255).astype(np.uint8)
    blank[-20:-8, -40:-8] = 255 - level // 2
    result = measured(flat_room(), blank)
    assert (result.verdict, kinds(result)) == ("FAIL", ["blank"])


def test_a_blurred_out_render_does_not_pass():
    reference = pictures("restyled")[0]
    assert measured(reference, cv2.GaussianBlur(reference, (0, 0), 25)).verdict != "PASS"


@settings(max_examples=12)
@given(st.data())
def test_any_two_pictures_get_a_sound_measurement(data):
    def picture():
        size = data.draw(st.tuples(*[st.sampled_from([64, 97, 500, 3000])] * 2))
        cells = np.random.default_rng(data.draw(st.integers(0, 99))).integers(
            0, 256, (data.draw(st.sampled_from([1, 3, 60])), 5, 3)
        )
        return cv2.resize(cells.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)

    reference, render = picture(), picture()
    result = measured(reference, render)
    assert 0 <= result.score <= 1 and np.isfinite(result.alignment).all()
    assert result.verdict == "PASS" or result.findings
    assert all(0 <= f.box[0] < f.box[2] <= 1 and 0 <= f.box[1] < f.box[3] <= 1 for f in result.findings)


def test_a_render_resembles_its_own_room_most():
    rooms = [study(pictures(kind)[0]) for kind in ("staged", "restyled", "night")]
    own, stranger = (study(pictures(kind)[1]) for kind in ("restyled", "zoomed"))
    assert clear_best([resemblance(room, own) for room in rooms]) == 1
    assert clear_best([resemblance(room, stranger) for room in rooms]) is None
