"""One capture on its own terms."""

from pathlib import Path
from typing import Any

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import open_to_read
from validate_layout.common.pictures import read_stored
from validate_layout.common.scene import flagged, scene_metrics
from validate_layout.extras.screenshots.change import COLOUR_BITS, packed

_PNG_TYPES_WITHOUT_ALPHA = (0, 2)  # grey, RGB


def read_capture(path: Path) -> Pixels:
    """As upstream decodes it: where a PNG names one colour as transparent, that colour reads as black."""
    rgba = read_stored(path)
    with open_to_read(path) as file:
        head = file.read(26)
    if (
        head.startswith(b"\x89PNG")
        and head[25] in _PNG_TYPES_WITHOUT_ALPHA
        and packed(rgba).min() <= COLOUR_BITS
    ):
        rgba[rgba[..., 3] == 0] = 0
    return rgba


def scene_of(rgba: Pixels) -> tuple[dict[str, float] | None, dict[str, str]]:
    """The `sceneMetrics` block, if the picture is large enough for one, and its suspicions by flag."""
    metrics = scene_metrics(rgba)
    if metrics is None:
        return None, {"too_small": "The picture is one pixel wide or high: too small to measure."}
    return metrics.as_record(), flagged(metrics)


def measure_capture(capture: tuple[str, Path]) -> dict[str, Any]:
    id, path = capture
    if path.is_dir():
        raise InputError.about(path, "holds no pictures")
    rgba = read_stored(path)
    block, flags = scene_of(rgba)
    return {
        "id": id,
        "image": str(path),
        "dimensions": {"width": rgba.shape[1], "height": rgba.shape[0]},
        **({"sceneMetrics": block} if block else {}),
        "flags": list(flags),
        "suspicions": list(flags.values()),
    }


def flat_capture(result: dict[str, Any]) -> dict[str, Any]:
    """The `--json` line: the metrics stand at its top level as well."""
    return {"schema": 1, **result, **result.get("sceneMetrics", {})}


def describe_capture(result: dict[str, Any]) -> list[str]:
    size = "{width}x{height}".format(**result["dimensions"])
    numbers = (
        ", entropy {colorEntropyBits:.2f} bits, dominant colour {dominantColorShare:.0%}, "
        "edge density {edgeDensity:.3f}, contrast {luminanceContrast:.0f}"
    )
    head = size + (numbers.format(**result["sceneMetrics"]) if "sceneMetrics" in result else "")
    return [f"{result['id']}: {head}", *(result["suspicions"] or ["Nothing suspicious."])]
