"""Captures before they are compared: whether each shows anything, and why sizes differ."""

from pathlib import Path
from typing import Any

from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import open_to_read
from validate_layout.common.pictures import frame_count, frames_warning, read_stored
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import COLOUR_BITS, packed
from validate_layout.extras.screenshots.emptiness import content_of
from validate_layout.extras.screenshots.scene import flagged, scene_metrics

_PNG_TYPES_WITHOUT_ALPHA = (0, 2)  # grey, RGB
_SCROLLBAR_WIDTHS = range(12, 18)
_PIXEL_RATIOS = (1.25, 1.5, 1.75, 2, 2.25, 2.5, 2.625, 2.75, 3, 3.5, 4)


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


def frame_warnings(*paths: Path) -> list[str]:
    return [frames_warning(path, frames) for path in paths if (frames := frame_count(path)) > 1]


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
    empty = content_of(rgba).whole
    return {
        "id": id,
        "image": str(path),
        "dimensions": {"width": rgba.shape[1], "height": rgba.shape[0]},
        **({"sceneMetrics": block} if block else {}),
        "flags": list(flags),
        "suspicions": [*flags.values(), *([f"The capture is {empty.text}."] if empty else [])],
        "empty": empty and empty.kind,
        "warnings": frame_warnings(path),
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
    if result["empty"]:
        head = f"{result['empty'].replace('_', ' ')}, {head}"
    return [f"{result['id']}: {head}", *(result["suspicions"] or ["Nothing suspicious."])]


def size_mismatch(reference: Box, candidate: Box) -> tuple[str, str]:
    """A short name for the likely cause, and a sentence with both sizes and the way out."""
    cause, why = _likely_cause(reference, candidate)
    sizes = f"{reference.width}x{reference.height} against {candidate.width}x{candidate.height}"
    return cause, f"image sizes differ ({sizes}): {why}"


def _likely_cause(reference: Box, candidate: Box) -> tuple[str, str]:
    if reference.width == candidate.width:
        extra = candidate.height - reference.height
        word = "longer" if extra > 0 else "shorter"
        return "page_length", f"the page length changed, and the candidate is {abs(extra)} px {word}"
    small, large = sorted((reference, candidate), key=lambda box: box.width)
    ratio = large.width / small.width
    same_shape = abs(large.height - small.height * ratio) <= 2 * ratio
    usual = any(abs(large.width - small.width * each) <= 1 for each in _PIXEL_RATIOS)
    # A full-page capture may have changed its length as well.
    if usual and (same_shape or (ratio in (2, 3) and large.height > 1.5 * small.height)):
        side = "candidate" if large is candidate else "reference"
        return (
            "pixel_ratio",
            f"the device pixel ratio is likely {round(ratio, 2):g} times as high in the {side}",
        )
    if (reference.width, reference.height) == (candidate.height, candidate.width):
        return "orientation", "one is portrait and the other landscape"
    if large.width - small.width in _SCROLLBAR_WIDTHS:
        return "scrollbar", f"the widths are {large.width - small.width} px apart, likely by a scrollbar"
    return "viewport", "the viewport, or the size of the captured element, likely differs"
