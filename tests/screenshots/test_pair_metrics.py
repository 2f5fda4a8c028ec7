import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evals.screenshots.fixtures import authored, empty, transparent
from validate_layout.extras.screenshots.metrics import measure


def by_the_definition(old, new, as_crop):
    """Whole frames at once, without OpenCV."""
    light, edges, expected = [], [], {}
    for side, picture in (("Current", old), ("Candidate", new)):
        r, g, b = picture[..., :3].astype(float).transpose(2, 0, 1)
        y = 0.2126 * r + 0.7152 * g + 0.0722 * b
        p = np.pad(y.astype(np.float32).astype(float), 1, "edge")
        y = p[1:-1, 1:-1] if as_crop else y
        across, down = p[:, 2:] - p[:, :-2], p[2:] - p[:-2]
        gx, gy = across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        light.append(y)
        edges.append(np.minimum(255, np.sqrt(gx * gx + gy * gy)))
        terrain = (r > 62) & (g > 72) & (b > 38) & (r > 0.92 * b) & (g > 0.92 * b)
        expected |= {f"blackRatio{side}": y < 24, f"terrainLikeRatio{side}": terrain}
        expected |= {f"avgLuminance{side}": y, f"edgeEnergy{side}": edges[-1] / 255}
    d = abs(light[0] - light[1])
    expected |= {"mae": d, **{f"diffRatio{step}": d > step for step in (16, 32, 64)}}
    expected["pixelmatchRatio"] = abs(np.floor(light[0] + 0.5) - np.floor(light[1] + 0.5)) >= 22
    expected["edgeDiffRatio32"] = abs(edges[0] - edges[1]) > 32
    return {name: value.mean() for name, value in expected.items()} | {"rmse": math.sqrt((d * d).mean())}


@given(st.integers(0, 999), st.sampled_from([(1, 1), (1, 40), (40, 1), (3, 4), (61, 2600)]), st.booleans())
def test_strips_give_the_defined_values_even_on_the_thresholds(seed, size, as_crop):
    chance = np.random.default_rng(seed)
    old = (chance.integers(0, 24, (*size, 4)) * 8).astype(np.uint8)
    if seed % 2:
        old[..., :3] = old[..., :1]
    step = chance.choice([0, 8, 16, 22, 32, 64], (*size, 1)) * (chance.random((size[0], 1, 1)) < 0.08)
    new = (old + step).astype(np.uint8)
    ours = measure(old, new, as_crop=as_crop)
    for name, value in by_the_definition(old, new, as_crop).items():
        assert (ours.grayscale | ours.content_proxies)[name] == pytest.approx(value, abs=1e-9), name


def test_distance_is_symmetric():
    one, other = authored(seed=1), authored(seed=2)
    assert measure(one, other).distance == pytest.approx(measure(other, one).distance)


@pytest.mark.parametrize(
    ("old", "new", "distance"),
    [
        (empty(), empty(), 0),
        (authored(), transparent(), 0),
        (empty(colour=(0, 0, 0)), empty(colour=(255, 255, 255)), 0.6),
    ],
)
def test_known_distances(old, new, distance):
    assert measure(old, new).distance == pytest.approx(distance)


def test_losing_every_edge_costs_the_whole_edge_term():
    old = empty(colour=(100, 100, 100))
    old[:, 320:, :3] = 104
    assert measure(old, empty(colour=(100, 100, 100))).distance == pytest.approx(0.15)
