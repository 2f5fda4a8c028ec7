"""Whether one picture shows anything, measured on a coarse grid of its pixels."""

from dataclasses import asdict, dataclass

import numpy as np

from validate_layout.common.arrays import Floats, Pixels

GRID_COLUMNS, GRID_ROWS = 160, 90
EDGE_STEP = 12  # luminance between neighbouring samples that counts as an edge

# Limits for suspicion, never gates: a night scene or an empty-state screen trips them honestly.
MIN_ENTROPY_BITS = 3.0
MAX_DOMINANT_SHARE = 0.6
MIN_EDGE_DENSITY = 0.04
MIN_CONTRAST = 60.0


@dataclass(frozen=True)
class SceneMetrics:
    color_buckets: int
    color_entropy_bits: float
    edge_density: float
    dominant_color_share: float
    transparent_share: float
    luminance_mean: float
    luminance_p5: float
    luminance_p95: float
    luminance_contrast: float

    def as_record(self) -> dict[str, float]:
        """Under the names and rounding of the `sceneMetrics` block."""
        return {_camel_case(name): round(value, 5) for name, value in asdict(self).items()}


def luminance(rgb: Floats) -> Floats:
    """Rec. 709 weights, in float64 and in this order: thresholds further on feel the last bit."""
    rgb = np.asarray(rgb, np.float64)
    return 0.2126 * rgb[..., 0] + 0.7152 * rgb[..., 1] + 0.0722 * rgb[..., 2]


def scene_metrics(rgba: Pixels) -> SceneMetrics | None:
    """Measures RGBA over black (or opaque RGB). None for a picture one pixel wide or high."""
    height, width = rgba.shape[:2]
    step_x, step_y = max(1, width // GRID_COLUMNS), max(1, height // GRID_ROWS)
    grid = rgba[::step_y, ::step_x][: height // step_y, : width // step_x]
    if min(grid.shape[:2]) < 2:
        return None
    alpha = grid[..., 3] if grid.shape[2] == 4 else np.full(grid.shape[:2], 255)
    visible = grid[..., :3] * (alpha / 255)[..., None]
    light = luminance(visible)

    counts = np.bincount(((visible / 16).astype(np.int64) @ (256, 16, 1)).ravel())
    shares = counts[counts > 0] / light.size
    inner = light[:-1, :-1]
    edges = (abs(inner - light[:-1, 1:]) > EDGE_STEP) | (abs(inner - light[1:, :-1]) > EDGE_STEP)
    ranked = np.sort(light, axis=None)
    dark, bright = (float(ranked[int(share * ranked.size)]) for share in (0.05, 0.95))
    return SceneMetrics(
        color_buckets=len(shares),
        color_entropy_bits=float((shares * np.log2(1 / shares)).sum()),
        edge_density=float(edges.mean()),
        dominant_color_share=float(shares.max()),
        transparent_share=float((alpha == 0).mean()),
        luminance_mean=float(light.mean()),
        luminance_p5=dark,
        luminance_p95=bright,
        luminance_contrast=bright - dark,
    )


def flagged(metrics: SceneMetrics) -> dict[str, str]:
    """Each suspicion that the numbers raise, as a short name and a sentence."""
    found = {}
    if metrics.transparent_share > 0:
        found["transparent"] = (
            f"{_percent(metrics.transparent_share)} of the frame is fully transparent: "
            "if it should be opaque, the capture itself is wrong."
        )
    if metrics.color_entropy_bits < MIN_ENTROPY_BITS or metrics.dominant_color_share > MAX_DOMINANT_SHARE:
        found["few_colors"] = (
            f"Few colours own the frame (the commonest covers {_percent(metrics.dominant_color_share)}, "
            f"entropy {metrics.color_entropy_bits:.1f} bits), as on a plain page or in an unlit scene."
        )
    if metrics.edge_density < MIN_EDGE_DENSITY:
        found["few_edges"] = (
            f"There is almost no form on a coarse grid (edge density {metrics.edge_density:.3f}): "
            "most of the frame is plain ground or plain shapes."
        )
    if metrics.luminance_contrast < MIN_CONTRAST:
        found["low_contrast"] = (
            f"Nearly all of the frame lies in one band of brightness (contrast "
            f"{metrics.luminance_contrast:.0f} of 255), as on a plain page or in a dim scene."
        )
    return found


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{int(share * 100)}%"


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)
