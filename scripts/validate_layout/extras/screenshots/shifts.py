"""Finds content that is the same in both captures but stands somewhere else."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Floats, Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import channel_change, packed
from validate_layout.extras.screenshots.offsets import voted_offsets

MAX_SHIFTS = 8
MIN_EXPLAINED = 0.01  # of all changed pixels: one letter found again elsewhere is no move
MISFIT_COST = 4  # in pixels that a move explains: moved content may hold a small change too
MIN_BACKGROUND_SHARE = 0.02
DITHER = 3  # of 255: a browser dithers gradients by screen position, so they never move exactly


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


def find_shifts(current: Pixels, candidate: Pixels, change: Pixels) -> tuple[list[Shift], Pixels]:
    """The moves, and what they leave unexplained of `change`."""
    account = _Account(change)
    frame = Box.frame(change)
    waiting = deque(voted_offsets(current, candidate, account.changed))
    while waiting and len(account.shifts) < MAX_SHIFTS:
        (dx, dy), voters = waiting.popleft()
        voters = voters[~account.left[voters[:, 1], voters[:, 0]]]
        if len(voters) < 2:
            continue
        possible = frame.within(frame.moved(-dx, -dy))
        gap = np.zeros_like(change)
        gap[possible.at] = channel_change(current[possible.at], candidate[possible.moved(dx, dy).at])
        if account.try_move(dx, dy, gap, slice(voters[:, 0].min(), voters[:, 0].max() + 1)):
            waiting.append(((dx, dy), voters))  # it may also serve something that stands apart
    return account.shifts, account.rest(packed(current), packed(candidate))


class _Account:
    """Which changed pixels the moves found so far account for."""

    def __init__(self, change: Pixels) -> None:
        self.change, self.changed = change, change > 0
        self.least = MIN_EXPLAINED * np.count_nonzero(change)
        self.shifts: list[Shift] = []
        self.left = np.zeros(change.shape, bool)  # the reference's pixel went to a known place
        self.arrived = np.zeros(change.shape, bool)  # the candidate's pixel came from one
        self.misfits: list[Pixels] = []  # for each move: by how much its pixels changed on the way

    def try_move(self, dx: int, dy: int, gap: Pixels, columns: slice) -> bool:
        """`gap` is how far each pixel of the reference differs from the candidate's at that offset."""
        changed, frame, fits = self.changed, Box.frame(gap), gap <= DITHER
        possible = frame.within(frame.moved(-dx, -dy))
        evidence = np.zeros_like(fits)
        evidence[possible.at] = (fits & changed & ~self.left)[possible.at]
        rows = _best_run(evidence[:, columns], fits[:, columns], axis=1)
        columns = _best_run(evidence[rows], fits[rows], axis=0)
        room = Box(columns.start, rows.start, columns.stop, rows.stop).within(possible)
        reach = room.joined(room.moved(dx, dy))
        swept = Box.around(changed[reach.at]).moved(reach.x0, reach.y0)
        source = swept.within(swept.moved(-dx, -dy))
        target = source.moved(dx, dy)
        if source.empty or np.count_nonzero(evidence[source.at]) < self.least:
            return False
        unexplained = changed & ~(self.left & self.arrived)
        # A page runs on past the bottom and the right of its frame, so what crossed those edges moved along.
        # What appears or vanishes at the top or the left is a change: a banner, say.
        for box, accounted in ((source, self.left), (target, self.arrived)):
            x1 = swept.x1 if room.x1 == possible.x1 and dx else box.x1
            y1 = swept.y1 if room.y1 == possible.y1 and dy else box.y1
            accounted[box.y0 : y1, box.x0 : x1] = True
        misfit = ~fits[source.at] & (changed[source.at] | changed[target.at])
        self.misfits.append(gap[source.at] * misfit)
        pixels = int(np.count_nonzero(unexplained[swept.at]))
        self.shifts.append(Shift(source, dx, dy, pixels, _sentence(source, dx, dy, fits)))
        return True

    def rest(self, old: Pixels, new: Pixels) -> Pixels:
        """A move also opens a gap and covers something. Either is a change unless it is background."""
        if not self.shifts:
            return self.change
        backgrounds = _backgrounds(old, new)[:, None]
        for shift in self.shifts:
            at = shift.box.joined(shift.target).at
            for pixels, accounted in ((old, self.left), (new, self.arrived)):
                seam = self.changed[at] & ~accounted[at]
                accounted[at][seam] = (pixels[at][seam] == backgrounds).any(axis=0)
        rest = self.change * ~(self.left & self.arrived)
        for shift, misfit in zip(self.shifts, self.misfits, strict=True):
            # Neighbouring moves overlap by a few lines, where each sees the other's pixels as misfits.
            y, x = np.divmod(np.flatnonzero(misfit > 0), shift.box.width)
            was, now = (y + shift.box.y0, x + shift.box.x0), (y + shift.target.y0, x + shift.target.x0)
            went, came = self._carried(was, arriving=False), self._carried(now, arriving=True)
            was_plain, is_plain = ((at == backgrounds).any(axis=0) for at in (old[was], new[now]))
            excused = (went & (came | is_plain)) | (came & was_plain)
            rest[now] = np.maximum(rest[now], misfit[y, x] * ~excused)
        return rest

    def _carried(self, points: tuple[Floats, Floats], *, arriving: bool) -> Mask:
        """Whether some move carried each pixel (rows, columns) intact."""
        intact = np.zeros(len(points[0]), bool)
        for shift, misfit in zip(self.shifts, self.misfits, strict=True):
            box = shift.target if arriving else shift.box
            y, x = points[0] - box.y0, points[1] - box.x0
            inside = (y >= 0) & (y < box.height) & (x >= 0) & (x < box.width)
            intact[inside] |= misfit[y[inside], x[inside]] == 0
        return intact


def _best_run(evidence: Mask, fits: Mask, axis: int) -> slice:
    """The lines where evidence most outweighs misfits, with the wholly fitting lines on either side."""
    if not fits.size:
        return slice(0, 0)
    gains, misfits = (
        cv2.reduce(mask.view(np.uint8), axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
        for mask in (evidence, ~fits)
    )
    totals = np.concatenate([[0], np.cumsum(gains - MISFIT_COST * misfits, dtype=np.int64)])
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    start = int(np.argmin(totals[: stop + 1]))  # the first of equals, so that fitting lines are included
    later = np.flatnonzero(misfits[stop:])
    return slice(start, stop + int(later[0]) if later.size else len(misfits))


def _backgrounds(old: Pixels, new: Pixels) -> Pixels:
    """Colours that cover much of both captures."""
    common = []
    for pixels in (old, new):
        step = max(1, int((pixels.size / 5000) ** 0.5))
        colours, counts = np.unique(pixels[::step, ::step], return_counts=True)
        common.append(colours[counts >= MIN_BACKGROUND_SHARE * counts.sum()])
    return common[0][(common[0][:, None] == common[1]).any(axis=1)]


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
