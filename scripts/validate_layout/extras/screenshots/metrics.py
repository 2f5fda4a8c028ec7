"""The pair metrics of `visual-parity-diff.mjs`, and the grey maps that its pictures are made from.

Flat artwork puts whole areas exactly on a threshold, so every step keeps that program's precision.
The work goes strip by strip: float64 copies of a whole page would be slow and large.
"""

import math
from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Pixels

MISMATCH_STEP = 22  # on grey pictures, exactly what pixelmatch 7 counts at threshold 0.08
_STRIP_PIXELS = 40_000  # the float64 arrays of a strip stay in the processor's cache
_OTHER_COLOUR = 32  # of 255 in a channel: the step that the distance asks of luminance
_NO_ENERGY = 1e-6
_LEVELS = np.arange(256)
_WEIGHTED = [weight * _LEVELS for weight in (0.2126, 0.7152, 0.0722)]
# For each blue value, the red or green value that "terrain" must exceed.
_TERRAIN_FLOOR = np.where(_LEVELS > 38, np.floor(0.92 * _LEVELS), 255).astype(np.uint8)


@dataclass(frozen=True)
class Maps:
    gray: Pixels  # current, candidate
    edges: Pixels  # current, candidate
    gray_change: Pixels
    edge_change: Pixels


@dataclass(frozen=True)
class Measured:
    distance: float
    colour_only: float  # share of pixels whose colour changed at nearly the same luminance
    grayscale: dict[str, float]
    content_proxies: dict[str, float]
    maps: Maps


@dataclass(frozen=True)
class _Strip:
    light: Floats
    edges: Floats
    sums: dict[str, float]


def measure(current: Pixels, candidate: Pixels, *, as_crop: bool = False) -> Measured:
    """Two RGBA pictures of one size. Crops are defined on luminance rounded to float32."""
    height, width = current.shape[:2]
    planes = np.zeros((6, height, width), np.uint8)
    maps = Maps(planes[0:2], planes[2:4], planes[4], planes[5])
    step = max(16, _STRIP_PIXELS // width)
    sums: Counter[str] = Counter()
    for top in range(0, height, step):
        sums.update(_compare_rows(current, candidate, slice(top, min(top + step, height)), maps, as_crop))
    return _from_sums(sums, height * width, maps)


def _compare_rows(
    current: Pixels, candidate: Pixels, rows: slice, maps: Maps, as_crop: bool
) -> dict[str, float]:
    padded = slice(max(rows.start - 1, 0), rows.stop + 1)  # Sobel reads one row further each way
    own = slice(rows.start - padded.start, rows.stop - padded.start)
    same = np.array_equal(current[padded], candidate[padded])
    old = _measure_strip(current[padded], own, as_crop, maps.gray[0, rows], maps.edges[0, rows])
    if same:
        new = old
        maps.gray[1, rows], maps.edges[1, rows] = maps.gray[0, rows], maps.edges[0, rows]
    else:
        new = _measure_strip(candidate[padded], own, as_crop, maps.gray[1, rows], maps.edges[1, rows])
    sums = {f"{name}Current": value for name, value in old.sums.items()}
    sums |= {f"{name}Candidate": value for name, value in new.sums.items()}
    if same:
        return sums

    change, edge_change = cv2.absdiff(old.light, new.light), cv2.absdiff(old.edges, new.edges)
    cv2.convertScaleAbs(change, maps.gray_change[rows])
    cv2.convertScaleAbs(edge_change, maps.edge_change[rows])
    sums |= {f"diffRatio{step}": int(np.count_nonzero(change > step)) for step in (16, 32, 64)}
    mismatch = cv2.absdiff(*maps.gray[:, rows]) >= MISMATCH_STEP
    red, green, blue, _ = cv2.split(cv2.absdiff(current[rows], candidate[rows]))
    recoloured = np.maximum(np.maximum(red, green), blue) > _OTHER_COLOUR
    return sums | {
        "colourOnly": np.count_nonzero(recoloured & ~mismatch),
        "mae": cv2.sumElems(change)[0],
        "squares": cv2.norm(change, cv2.NORM_L2SQR),
        "pixelmatchRatio": np.count_nonzero(mismatch),
        "edgeDiffRatio32": np.count_nonzero(edge_change > 32),
    }


def _measure_strip(rgba: Pixels, own: slice, as_crop: bool, gray_map: Pixels, edge_map: Pixels) -> _Strip:
    red, green, blue, _ = cv2.split(rgba)
    light = cv2.LUT(red, _WEIGHTED[0])
    light += cv2.LUT(green, _WEIGHTED[1])
    light += cv2.LUT(blue, _WEIGHTED[2])
    rounded = light.astype(np.float32).astype(np.float64)
    light = (rounded if as_crop else light)[own]
    slopes = (cv2.Sobel(rounded, -1, dx, 1 - dx, borderType=cv2.BORDER_REPLICATE)[own] for dx in (1, 0))
    edges = cv2.magnitude(*slopes)
    cv2.threshold(edges, 255, 255, cv2.THRESH_TRUNC, edges)
    gray_map[:] = light + 0.5
    cv2.convertScaleAbs(edges, edge_map)

    floor = cv2.LUT(blue, _TERRAIN_FLOOR)
    terrain = (red > 62) & (green > 72) & (np.minimum(red, green) > floor)
    sums = {
        "blackRatio": np.count_nonzero(light < 24),
        "terrainLikeRatio": np.count_nonzero(terrain[own]),
        "avgLuminance": cv2.sumElems(light)[0],
        "edgeEnergy": cv2.sumElems(edges)[0] / 255,
    }
    return _Strip(light, edges, sums)


def _from_sums(sums: Counter[str], pixels: int, maps: Maps) -> Measured:
    def means(*names: str) -> dict[str, float]:
        return {name: float(sums[name]) / pixels for name in names}

    def both(name: str) -> dict[str, float]:
        return means(f"{name}Current", f"{name}Candidate")

    grayscale = means("mae") | {"rmse": math.sqrt(sums["squares"] / pixels)}
    grayscale |= means("diffRatio16", "diffRatio32", "diffRatio64", "pixelmatchRatio")
    old_light, new_light = both("avgLuminance").values()
    old_energy, new_energy = both("edgeEnergy").values()
    energy_ratio = (
        1.0 if max(old_energy, new_energy) < _NO_ENERGY else new_energy / max(old_energy, _NO_ENERGY)
    )
    proxies = both("blackRatio") | both("terrainLikeRatio") | both("avgLuminance")
    proxies |= {"avgLuminanceDelta": new_light - old_light} | both("edgeEnergy")
    proxies |= {"edgeEnergyRatio": energy_ratio} | means("edgeDiffRatio32")
    distance = (
        0.35 * grayscale["diffRatio32"]
        + 0.25 * grayscale["pixelmatchRatio"]
        + 0.25 * proxies["edgeDiffRatio32"]
        + 0.15 * (min(1, abs(math.log2(energy_ratio))) if energy_ratio else 1)
    )
    return Measured(distance, float(sums["colourOnly"]) / pixels, grayscale, proxies, maps)


def rounded(value: float) -> float:
    """Five decimals, except that a few pixels of a very tall page must not become 0."""
    return round(value, 5) or (float(f"{value:.2g}") if abs(value) > 1e-12 else 0.0)
