"""Why two captures have unequal sizes."""

from validate_layout.extras.screenshots.boxes import Box

_SCROLLBAR_WIDTHS = range(12, 18)
_PIXEL_RATIOS = (1.25, 1.5, 1.75, 2, 2.25, 2.5, 2.625, 2.75, 3, 3.5, 4)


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
