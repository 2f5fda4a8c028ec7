import numpy as np
import pytest

from evals.screenshots import fixtures
from validate_layout.extras.screenshots.scene import flagged, scene_metrics


def test_each_class_raises_its_flags_and_none_is_a_gate(command, tmp_path):
    fixtures.write_all(tmp_path / "shots")
    done = command("scene_metrics", "shots", "--json")
    assert done.status == 0
    assert {line["id"]: line["flags"] for line in done.results} == {
        name: flags for name, (_, flags) in fixtures.classes().items()
    }


def test_two_equal_halves_have_known_values():
    picture = fixtures.empty(160, 90, (0, 0, 0))
    picture[:, 80:] = 255
    assert scene_metrics(picture).as_record() == {
        "colorBuckets": 2,
        "colorEntropyBits": 1,
        "edgeDensity": round(1 / 159, 5),
        "dominantColorShare": 0.5,
        "transparentShare": 0,
        "luminanceMean": 127.5,
        "luminanceP5": 0,
        "luminanceP95": 255,
        "luminanceContrast": 255,
    }


def test_haze_is_told_from_emptiness():
    assert "low_contrast" in flagged(scene_metrics(fixtures.hazy()))
    assert scene_metrics(fixtures.hazy()).edge_density > 0


def test_pixel_density_changes_nothing():
    picture = fixtures.authored()
    assert scene_metrics(picture.repeat(3, axis=0).repeat(3, axis=1)) == scene_metrics(picture)


def test_colour_under_transparent_pixels_changes_nothing():
    other = np.zeros_like(fixtures.transparent())
    assert scene_metrics(fixtures.transparent()) == scene_metrics(other)


def test_half_alpha_halves_the_light():
    picture = fixtures.empty(colour=(200, 200, 200))
    picture[..., 3] = 51
    metrics = scene_metrics(picture)
    assert (metrics.luminance_mean, metrics.transparent_share) == (pytest.approx(40), 0)


def test_a_bad_file_or_empty_folder_spoils_no_other(command, tmp_path):
    fixtures.write_all(tmp_path / "shots")
    (tmp_path / "none").mkdir()
    done = command("scene_metrics", "gone.png", "none", "shots/empty.png")
    assert done.status == 2
    assert done.err.splitlines() == ["error: gone.png: no such file", "error: none: holds no pictures"]
    assert "almost no form" in done.out
