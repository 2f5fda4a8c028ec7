"""One measurement answers every question: it is stored as it is, and regions are ignored afterwards."""

import subprocess
import sys

import cv2
import msgspec
import pytest
from PIL import Image

from evals.rooms.labelled import is_on
from tests.paths import REPOSITORY, SAMPLES
from tests.rooms.known_rooms import flat_room, kinds, measurement_of, opinion_of, with_masonry
from validate_layout.common.pictures import read_photo
from validate_layout.model.finding import DOUBTFUL
from validate_layout.model.measurement import Measurement, Remark

PHOTO, RESTYLED, WINDOW_GONE = (SAMPLES / f"{name}.jpg" for name in ("room", "restyled", "window_gone"))
WINDOW = (0, 0.14, 0.22, 0.67)


def test_a_measurement_is_small_names_no_file_and_survives_json():
    measurement = measurement_of(PHOTO, WINDOW_GONE)
    stored = msgspec.json.encode(measurement)
    assert msgspec.json.decode(stored, type=Measurement) == measurement
    assert len(stored) < 8000 and b"window_gone" not in stored


def test_the_pixels_hash_outlasts_another_file_format():
    as_png = cv2.imencode(".png", read_photo(RESTYLED).pixels[..., ::-1])[1].tobytes()
    one, other = measurement_of(PHOTO, RESTYLED), measurement_of(PHOTO, as_png)
    assert one.render_sha256 != other.render_sha256
    assert one.render_pixels == other.render_pixels != one.reference_pixels


def test_an_animation_is_told_without_its_name(tmp_path):
    frames = [Image.fromarray(room) for room in (flat_room(), flat_room(window=None))]
    frames[0].save(tmp_path / "two.png", save_all=True, append_images=frames[1:])
    measurement = measurement_of(flat_room(), tmp_path / "two.png")
    assert kinds(opinion_of(measurement)) == ["several_frames"]
    assert measurement.remarks == (
        Remark("render", "only frame 1 of 2 was judged; save each frame as a picture of its own"),
    )


def test_an_opinion_needs_no_numpy():
    code = "import sys, validate_layout.verdict.measured; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=REPOSITORY / "scripts").returncode == 0


def test_the_samples_lost_window_fails_unless_it_is_ignored():
    measurement = measurement_of(PHOTO, WINDOW_GONE)
    asked, ignored = opinion_of(measurement), opinion_of(measurement, [WINDOW])
    assert (asked.verdict, kinds(asked)) == ("FAIL", ["structure_lost"])
    assert is_on(asked.findings[0].box, WINDOW)
    assert (ignored.verdict, ignored.findings) == ("PASS", ())


def test_a_change_in_an_ignored_region_does_not_lower_the_score():
    kept, changed = (opinion_of(measurement_of(PHOTO, one), [WINDOW]) for one in (RESTYLED, WINDOW_GONE))
    assert changed.score == pytest.approx(kept.score, abs=0.02)


def test_an_ignored_opening_does_not_hide_another():
    window = (0.33, 0.32, 0.5, 0.58)
    both = opinion_of(measurement_of(flat_room(), flat_room(window=None, door=False)), [window])
    assert opinion_of(measurement_of(flat_room(), flat_room(window=None)), [window]).verdict == "PASS"
    assert both.verdict != "PASS" and is_on(both.findings[0].box, (0.19, 0.35, 0.28, 0.8))


def test_an_ignored_slide_does_not_hide_another():
    measurement = measurement_of(flat_room(), flat_room(corner=420, window=(200, 130, 330, 230)))
    opinion = opinion_of(measurement, [(0.65, 0, 1, 1)])
    assert opinion.verdict == "REVIEW"
    assert any(f.kind == "structure_moved" and is_on(f.box, (0.45, 0.3, 0.6, 0.6)) for f in opinion.findings)


def test_a_large_ignored_loss_does_not_hide_a_smaller_one():
    photo = with_masonry(with_masonry(flat_room(), (0, 0, 280, 320)), (356, 100, 468, 244))
    opinion = opinion_of(measurement_of(photo, flat_room()), [(0, 0, 0.52, 0.8)])
    (found,) = [f for f in opinion.findings if f.kind == "unexplained_change"]
    assert found.severity >= DOUBTFUL and is_on(found.box, (0.59, 0.25, 0.78, 0.61))


@pytest.mark.parametrize("region", [(0, 0, 0.85, 1), (0, 0, 1, 0.55), (0, 0.1, 1, 1)])
def test_a_large_ignored_region_is_no_doubt(region):
    assert opinion_of(measurement_of(PHOTO, RESTYLED), [region]).verdict == "PASS"


def test_ignoring_everything_is_no_pass():
    opinion = opinion_of(measurement_of(PHOTO, RESTYLED), [(0, 0, 1, 1)])
    assert (opinion.verdict, kinds(opinion), opinion.verified_share) == ("REVIEW", ["lines_differ"], 0)
