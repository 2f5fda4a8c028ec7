"""Finds content that is the same in both captures but stands somewhere else.

Corners with equal surroundings vote for offsets. Each leading offset is then checked on the pixels.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.screenshots.boxes import Box
from validate_layout.screenshots.change import channel_change, packed
from validate_layout.shared.arrays import Floats, Mask, Pixels

MAX_OFFSETS = 8
MAX_CORNERS = 8_000
MIN_EXPLAINED = 0.02  # of all changed pixels: one letter found again elsewhere is no move
MAX_MISFIT = 0.25  # of the pixels that a move changed: moved content may hold a small change too
MIN_BACKGROUND_SHARE = 0.02
DITHER = 3  # of 255: a browser dithers gradients by screen position, so they never move exactly
_REACH = np.array([-12, -4, -1, 0, 3, 11])  # a corner's surroundings: about two letters of text


@dataclass(frozen=True)
class Shift:
    box: Box  # where the content was in the reference
    dx: int
    dy: int
    pixels: int  # changed pixels that it accounts for
    text: str

    @property
    def target(self) -> Box:
        return self.box.moved(self.dx, self.dy)


def find_shifts(
    current: Pixels, candidate: Pixels, gray: Pixels, change: Pixels
) -> tuple[list[Shift], Pixels]:
    """The moves, and what they leave unexplained of `change`. `gray` holds the two grey maps."""
    old, new, changed = packed(current), packed(candidate), change > 0
    total = np.count_nonzero(changed)
    shifts: list[Shift] = []
    # Pixels of the reference that left for a known place, and of the candidate that came from one.
    left, arrived, misfits = np.zeros_like(changed), np.zeros_like(changed), np.zeros_like(change)
    frame = Box.frame(changed)
    for (dx, dy), voters in _voted_offsets(old, new, gray, changed):
        voters = voters[~left[voters[:, 1], voters[:, 0]]]
        if len(voters) < 2:
            continue
        possible = frame.within(frame.moved(-dx, -dy))
        gap = np.zeros_like(change)
        gap[possible.at] = channel_change(current[possible.at], candidate[possible.moved(dx, dy).at])
        fits = gap <= DITHER
        seed = Box(*voters.min(axis=0).tolist(), *(voters.max(axis=0) + 1).tolist())
        room = _grow(seed, fits).within(possible)
        reach = room.joined(room.moved(dx, dy))
        swept = Box.around(changed[reach.at]).moved(reach.x0, reach.y0)
        source = swept.within(swept.moved(-dx, -dy))
        target = source.moved(dx, dy)
        if source.empty:
            continue
        misfit = ~fits[source.at] & (changed[source.at] | changed[target.at])
        explained = int(np.count_nonzero(changed[swept.at] & ~(left[swept.at] & arrived[swept.at])))
        if explained < MIN_EXPLAINED * total or np.count_nonzero(misfit) > MAX_MISFIT * explained:
            continue
        # What crossed the edge of the frame can't be checked, and is taken to have moved along.
        left[_off_frame(swept, frame, dx, dy, source).at] = True
        arrived[_off_frame(swept, frame, -dx, -dy, target).at] = True
        np.copyto(misfits[target.at], gap[source.at], where=misfit)
        shifts.append(Shift(source, dx, dy, explained, _sentence(source, dx, dy, fits)))
    if not shifts:
        return [], change

    # A move also opens a gap and covers something. Either is a change unless it is plain background.
    backgrounds = _backgrounds(old, new)
    for shift in shifts:
        at = shift.box.joined(shift.target).at
        for pixels, accounted in ((old, left), (new, arrived)):
            seam = changed[at] & ~accounted[at]
            accounted[at][seam] = np.isin(pixels[at][seam], backgrounds)
    return shifts, np.maximum(change * ~(left & arrived), misfits)


def _off_frame(swept: Box, frame: Box, dx: int, dy: int, inside: Box) -> Box:
    """`inside`, extended to each edge of the frame that the move pushes content across."""
    return Box(
        swept.x0 if swept.x0 + dx < frame.x0 else inside.x0,
        swept.y0 if swept.y0 + dy < frame.y0 else inside.y0,
        swept.x1 if swept.x1 + dx > frame.x1 else inside.x1,
        swept.y1 if swept.y1 + dy > frame.y1 else inside.y1,
    )


def _voted_offsets(
    old: Pixels, new: Pixels, gray: Pixels, changed: Mask
) -> list[tuple[tuple[int, int], Floats]]:
    """The likeliest offsets, each with the reference's corners (x, y) that voted for it."""
    area = Box.around(changed).grown(1).within(Box.frame(changed))
    twists = [_twist(side[area.at], changed[area.at]) for side in gray]
    # Thinning by the corner's own value keeps the same corners on both sides.
    crowd = max(np.count_nonzero(twist) for twist in twists)
    kept = np.uint8(min(255, max(4, 255 * MAX_CORNERS // max(crowd, 1))))
    (old_points, old_keys), (new_points, new_keys) = (
        _corners(pixels, np.flatnonzero(twist - np.uint8(1) < kept), area)
        for pixels, twist in zip((old, new), twists, strict=True)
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


def _twist(gray: Pixels, changed: Mask) -> Pixels:
    """Not 0 at the corners that touch a changed pixel. The left edge ends bars of the full width."""
    across = np.diff(gray, axis=1, prepend=np.uint8(0))
    twist = np.diff(across, axis=0, prepend=across[:1])
    near = changed.copy()
    near[1:] |= changed[:-1]
    near[:, 1:] |= near[:, :-1].copy()
    twist *= near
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


def _grow(box: Box, fits: Mask) -> Box:
    """Up and down as far as whole rows fit, and sideways as far as whole columns do."""
    y0, y1 = _extent(fits[:, box.x0 : box.x1].all(axis=1), box.y0, box.y1)
    x0, x1 = _extent(fits[box.y0 : box.y1].all(axis=0), box.x0, box.x1)
    return Box(x0, y0, x1, y1)


def _extent(fine: Mask, start: int, stop: int) -> tuple[int, int]:
    before, after = np.flatnonzero(~fine[:start]), np.flatnonzero(~fine[stop:])
    return int(before[-1]) + 1 if before.size else 0, stop + int(after[0]) if after.size else len(fine)


def _backgrounds(old: Pixels, new: Pixels) -> Pixels:
    """Colours that cover much of both captures."""
    common = []
    for pixels in (old, new):
        step = max(1, int((pixels.size / 5000) ** 0.5))
        colours, counts = np.unique(pixels[::step, ::step], return_counts=True)
        common.append(colours[counts >= MIN_BACKGROUND_SHARE * counts.sum()])
    return np.intersect1d(*common, assume_unique=True)


def _sentence(source: Box, dx: int, dy: int, fits: Mask) -> str:
    """The widest claim that holds. Changes inside the moved content are told as regions."""
    ways = [(dy, "down", "up"), (dx, "right", "left")]
    how = " and ".join(f"{on if by > 0 else back} {abs(by)} px" for by, on, back in ways if by)
    x0, y0, x1, _ = source
    claims = [("Everything", fits)]
    if not dx:
        claims.append((f"Everything below y={y0}", fits[y0:]))
        claims.append((f"Everything below y={y0}, from x={x0} to x={x1},", fits[y0:, x0:x1]))
    if not dy:
        claims.append((f"Everything right of x={x0}", fits[:, x0:]))
    # "Everything" is said of half the frame's width or height at least, not of a lone button.
    if max(source.width / fits.shape[1], source.height / fits.shape[0]) >= 0.5:
        own_misfits = np.count_nonzero(~fits[source.at])
        for subject, part in claims:
            if part.size - np.count_nonzero(part) == own_misfits:
                return f"{subject} moved {how}."
    return f"The content of {source} moved {how}."
