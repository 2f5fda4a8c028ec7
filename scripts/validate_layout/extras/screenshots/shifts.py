"""Finds content that is the same in both captures but stands somewhere else."""

from collections import deque
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import channel_change, packed
from validate_layout.extras.screenshots.moves import Match, carried, is_move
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


@dataclass(frozen=True)
class _Claim(Match):
    """A match, with the change that it would account for."""

    swept: Box
    left: Box
    arrived: Box
    text: str


def find_shifts(current: Pixels, candidate: Pixels, change: Pixels) -> tuple[list[Shift], Pixels]:
    """The moves, and what they leave unexplained of `change`."""
    account = _Account(change)
    waiting = deque(voted_offsets(current, candidate, account.changed))
    while waiting and len(account.shifts) < MAX_SHIFTS:
        (dx, dy), voters = waiting.popleft()
        voters = voters[~account.left[voters[:, 1], voters[:, 0]]]
        if len(voters) < 2:
            continue
        gap = _gap(current, candidate, dx, dy)
        if claim := account.locate(dx, dy, gap, slice(voters[:, 0].min(), voters[:, 0].max() + 1)):
            account.book(claim)
            waiting.append(((dx, dy), voters))  # it may also serve something that stands apart

    # Things that swap places vouch for each other, so each match that falls may take others with it.
    claims, pictures = account.claims, (current, candidate)
    while len(kept := [c for c in claims if is_move(c, claims, pictures, account.changed)]) < len(claims):
        claims = kept
    claims = _mended(claims, current, candidate, account.changed)
    if len(claims) < len(account.claims):
        account = _Account(change)
        for claim in claims:
            account.book(claim)
    return account.shifts, account.rest(packed(current), packed(candidate))


def _mended(claims: list[_Claim], current: Pixels, candidate: Pixels, changed: Mask) -> list[_Claim]:
    """A change inside a moved thing cuts its match into pieces. Those that touch are one move again."""
    for first, second in combinations(claims, 2):
        dx, dy = first.dx, first.dy
        if (second.dx, second.dy) != (dx, dy) or first.source.grown(1).within(second.source).empty:
            continue
        source = first.source.joined(second.source)
        gap = _gap(current, candidate, dx, dy)
        misfit = _misfit(gap, changed, source, dx, dy)
        if 2 * np.count_nonzero(misfit) < np.count_nonzero(changed[source.at]):
            boxes = (
                getattr(first, name).joined(getattr(second, name)) for name in ("swept", "left", "arrived")
            )
            swept, left, arrived = boxes
            whole = _Claim(
                source, dx, dy, misfit, swept, left, arrived, _sentence(source, dx, dy, gap <= DITHER)
            )
            rest = [whole if each is first else each for each in claims if each is not second]
            return _mended(rest, current, candidate, changed)
    return claims


def _gap(current: Pixels, candidate: Pixels, dx: int, dy: int) -> Pixels:
    """How far each pixel of the reference differs from the candidate's at that offset."""
    frame = Box.frame(current)
    possible = frame.within(frame.moved(-dx, -dy))
    gap = np.zeros(current.shape[:2], np.uint8)
    gap[possible.at] = channel_change(current[possible.at], candidate[possible.moved(dx, dy).at])
    return gap


def _misfit(gap: Pixels, changed: Mask, source: Box, dx: int, dy: int) -> Pixels:
    return gap[source.at] * (
        (gap[source.at] > DITHER) & (changed[source.at] | changed[source.moved(dx, dy).at])
    )


class _Account:
    """Which changed pixels the moves found so far account for."""

    def __init__(self, change: Pixels) -> None:
        self.change, self.changed = change, change > 0
        self.least = MIN_EXPLAINED * np.count_nonzero(change)
        self.claims: list[_Claim] = []
        self.shifts: list[Shift] = []
        self.left = np.zeros(change.shape, bool)  # the reference's pixel went to a known place
        self.arrived = np.zeros(change.shape, bool)  # the candidate's pixel came from one

    def locate(self, dx: int, dy: int, gap: Pixels, columns: slice) -> _Claim | None:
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
            return None
        # A page runs on past the bottom and the right of its frame, so what crossed those edges moved along.
        # What appears or vanishes at the top or the left is a change: a banner, say.
        left, arrived = (
            box._replace(
                x1=swept.x1 if room.x1 == possible.x1 and dx else box.x1,
                y1=swept.y1 if room.y1 == possible.y1 and dy else box.y1,
            )
            for box in (source, target)
        )
        misfit = _misfit(gap, changed, source, dx, dy)
        return _Claim(source, dx, dy, misfit, swept, left, arrived, _sentence(source, dx, dy, fits))

    def book(self, claim: _Claim) -> None:
        at = claim.swept.at
        pixels = int(np.count_nonzero(self.changed[at] & ~(self.left[at] & self.arrived[at])))
        self.left[claim.left.at] = self.arrived[claim.arrived.at] = True
        self.claims.append(claim)
        self.shifts.append(Shift(claim.source, claim.dx, claim.dy, pixels, claim.text))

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
        for claim in self.claims:
            # Neighbouring moves overlap by a few lines, where each sees the other's pixels as misfits.
            part = Box.around(claim.misfit > 0)
            was = part.moved(claim.source.x0, claim.source.y0)
            now = was.moved(claim.dx, claim.dy)
            misfit = claim.misfit[part.at]
            off = misfit > 0
            went, came = carried(self.claims, was, False)[off], carried(self.claims, now, True)[off]
            was_plain, is_plain = (
                (each[off] == backgrounds).any(axis=0) for each in (old[was.at], new[now.at])
            )
            excused = (went & (came | is_plain)) | (came & was_plain)
            rest[now.at][off] = np.maximum(rest[now.at][off], misfit[off] * ~excused)
        return rest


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
