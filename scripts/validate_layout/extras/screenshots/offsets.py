"""Guesses how far content moved: corners with equal surroundings in both captures vote for offsets."""

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import packed

MAX_OFFSETS = 8
MAX_CORNERS = 8_000
_REACH = np.array([-12, -4, -1, 0, 3, 11])  # a corner's surroundings: about two letters of text


def voted_offsets(current: Pixels, candidate: Pixels, changed: Mask) -> list[tuple[tuple[int, int], Floats]]:
    """The likeliest offsets, each with the reference's corners (x, y) that voted for it."""
    area = Box.around(changed).grown(1).within(Box.frame(changed))
    near = cv2.dilate(changed[area.at].view(np.uint8), np.ones((2, 2), np.uint8))
    twists = [_twist(side[area.at]) * near for side in (current, candidate)]
    # Thinning by the corner's own value keeps the same corners on both sides.
    crowd = max(int(np.count_nonzero(twist)) for twist in twists)
    kept = np.uint8(min(255, max(4, 255 * MAX_CORNERS // max(crowd, 1))))
    (old_points, old_keys), (new_points, new_keys) = (
        _corners(packed(pixels), np.flatnonzero(twist - np.uint8(1) < kept), area)
        for pixels, twist in zip((current, candidate), twists, strict=True)
    )
    # Look-alikes pair up in reading order, counted from the top and again from the bottom.
    index = np.arange(len(old_keys))
    first, last = (np.searchsorted(new_keys, old_keys, side) for side in ("left", "right"))
    from_top = first + index - np.searchsorted(old_keys, old_keys, "left")
    from_bottom = last + index - np.searchsorted(old_keys, old_keys, "right")
    by_top, by_bottom = from_top < last, (from_bottom >= first) & (from_bottom != from_top)
    voters = np.concatenate([old_points[by_top], old_points[by_bottom]])
    offsets = new_points[np.concatenate([from_top[by_top], from_bottom[by_bottom]])] - voters
    codes = offsets @ (1, 2 * changed.shape[1])
    found, examples, votes = np.unique(codes, return_index=True, return_counts=True)
    leading = [each for each in np.argsort(-votes, kind="stable")[:MAX_OFFSETS] if found[each]]
    return [(tuple(offsets[examples[each]].tolist()), voters[codes == found[each]]) for each in leading]


def _twist(rgba: Pixels) -> Pixels:
    """Not 0 at corners. The left edge gives corners to bars of the full width."""
    across = np.diff(cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY), axis=1, prepend=np.uint8(0))
    twist = np.diff(across, axis=0, prepend=across[:1])
    twist *= np.uint8(167)  # spreads the weak corners, which are the commonest, over all values
    return twist


def _corners(pixels: Pixels, places: Floats, area: Box) -> tuple[Floats, Floats]:
    """Points (x, y) and a hash of their surroundings, sorted by the hash and then in reading order."""
    height, width = pixels.shape
    y, x = places // area.width + area.y0, places % area.width + area.x0
    flat, keys = pixels.ravel(), np.zeros(len(places), np.uint64)
    columns = (x + _REACH[:, None]).clip(0, width - 1)
    for row in (y + _REACH[1:-1, None]).clip(0, height - 1) * width:
        for column in columns:
            keys = keys * np.uint64(0x9E3779B97F4A7C15) + flat[row + column]
    order = np.argsort(keys, kind="stable")
    return np.stack([x, y], axis=1)[order], keys[order]
