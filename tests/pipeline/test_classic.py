import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.metrics import structural_similarity

from evals.speed.classic import classic_check
from validate_layout import get_recommendation, interpret_ssim, validate_layout
from validate_layout.measure.classic import ssim


@given(st.integers(7, 300), st.sampled_from([7, 64, 2000]), st.integers(0, 254), st.integers(0, 99))
def test_ssim_is_that_of_scikit_image(height, width, darkest, seed):
    rng = np.random.default_rng(seed)
    first, other = rng.integers(darkest, 256, (2, height, width), dtype=np.uint8)
    second = np.where(rng.random(first.shape) < 0.3, other, first)
    expected, expected_map = structural_similarity(first, second, full=True)
    score, dissimilarity = ssim(first, second)
    assert score == pytest.approx(expected, abs=1e-4)
    assert np.abs(dissimilarity - (255 * (1 - expected_map)).clip(0, 255)).max() < 1.3


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_numbers_and_pictures_are_those_of_the_classic_recipe(put, tmp_path, suffix):
    reference, render = put("room", f"room.{suffix}"), put("restyled", f"new.{suffix}")
    expected = classic_check(reference, render, tmp_path / "classic")
    result = validate_layout(reference, render, tmp_path / "ours", "new")
    assert {key: result[key] for key in expected} == pytest.approx(expected, abs=1.1e-4)
    for kind in ("pixel", "side_by_side", "overlay", "edges", "ssim_heatmap"):
        ours, theirs = (
            cv2.imread(str(tmp_path / side / f"diff_new_{kind}.png")) for side in ("ours", "classic")
        )
        differing = (cv2.absdiff(ours, theirs) > 5).any(axis=2).mean()
        assert differing <= (0.1 if kind == "ssim_heatmap" else 0), kind  # theirs wraps round below 0


def test_the_heatmap_stays_red_where_ssim_is_negative():
    noise = np.random.default_rng(0).integers(0, 256, (64, 64), dtype=np.uint8)
    score, dissimilarity = ssim(noise, 255 - noise)
    assert score < -0.9
    assert (dissimilarity == 255).all()


@pytest.mark.parametrize(
    ("score", "rating", "advice"),
    [
        (0.85, "Excellent", "Layout excellent"),
        (0.8499, "Good", "Layout preserved"),
        (0.70, "Good", "Layout preserved"),
        (0.55, "Fair", "Layout shifted"),
        (0.40, "Poor", "Layout lost"),
        (-0.2, "Failed", "Layout lost"),
    ],
)
def test_ratings(score, rating, advice):
    assert interpret_ssim(score).startswith(rating)
    assert get_recommendation(score).startswith(advice)
