"""Tells a move from an edit in place.

Pages repeat themselves: when a price changes, its old digits turn up in other prices, and its ".00" slides
along. Such matches are exact, so only their surroundings show that nothing moved.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import channel_change

_NEAR = 8  # pixels around a match that belong to the same change
INK = 48  # of 255: lettering differs from its ground by more, the stripes of a table by less
TALLEST_LETTER = 64  # pixels: a heading at three times the usual pixel density
_SOLID = 0.7  # a button or a round icon fills more of its box, and the boldest letter less
_THICKEST_STROKE = 10  # pixels; one stroke of a letter is solid too
# In letter heights:
WORD_SPACE = 1.3  # even in a fixed-width font; letters this close form a phrase
_SHORT = 2  # one or two characters, which recur everywhere
LONG = 12  # about fifteen characters, which don't recur by chance
_BLOCK = 3  # whole phrases that keep their arrangement don't either


@dataclass(frozen=True)
class Match:
    """A box of the reference that is found again at an offset in the candidate."""

    source: Box
    dx: int
    dy: int
    misfit: Pixels  # by how much each of its pixels changed on the way

    @property
    def target(self) -> Box:
        return self.source.moved(self.dx, self.dy)

    def box(self, arriving: bool) -> Box:
        return self.target if arriving else self.source


def carried(matches: Sequence[Match], window: Box, arriving: bool) -> Mask:
    """The pixels of the window that some match took away intact or, if `arriving`, brought there."""
    intact = np.zeros((window.height, window.width), bool)
    for match in matches:
        box = match.box(arriving)
        if not (part := box.within(window)).empty:
            fitting = match.misfit[part.moved(-box.x0, -box.y0).at] == 0
            intact[part.moved(-window.x0, -window.y0).at] |= fitting
    return intact


def is_move(match: Match, matches: Sequence[Match], pictures: tuple[Pixels, Pixels], changed: Mask) -> bool:
    """Whether moving explains the change better than an edit would. `matches` include this one."""
    frame = Box.frame(changed)
    if 2 * match.source.width >= frame.width and 2 * match.source.height >= frame.height:
        return True
    if all(_is_lost_in_change(match, matches, changed, arriving) for arriving in (False, True)):
        return False
    ends = [_Lettering(match, matches, pictures, changed, arriving) for arriving in (False, True)]
    if all(end.is_blank for end in ends) or any(end.height and end.is_torn_out() for end in ends):
        return False
    if _is_stepped(match, matches, ends, pictures[0], changed):
        return False
    # A phrase that took another's place, and left its own to a third, is a value in a field.
    return not all(0 < end.phrase_count < _BLOCK and end.was_replaced() for end in ends)


def _is_stepped(
    match: Match, matches: Sequence[Match], ends: Sequence["_Lettering"], current: Pixels, changed: Mask
) -> bool:
    """Whether values each took on their neighbour's, as when every price rises by the step between rows.

    Then no field was vacated and none is new, and the rows' labels stayed.
    """
    if any((other.dx, other.dy) == (-match.dx, -match.dy) for other in matches):
        return False
    fields = [end.refilled_fields() for end in ends]
    if not all(fields) or any(not box.within(box.moved(match.dx, match.dy)).empty for box in fields[0]):
        return False
    first = fields[0][0]
    if all(box.x0 < first.x1 and first.x0 < box.x1 for box in fields[0]):
        return True  # one column
    if not match.dy:
        return all(box.y0 < first.y1 and first.y0 < box.y1 for box in fields[0])  # one row

    def has_label(box: Box) -> bool:
        row = Box(0, box.y0, changed.shape[1], box.y1)
        row = row.within(Box.frame(changed).moved(0, -match.dy))
        stayed = ~changed[row.at].any(axis=0) & ~changed[row.moved(0, match.dy).at].any(axis=0)
        return bool(
            (channel_change(current[row.at], current[row.moved(0, match.dy).at])[:, stayed] > INK).any()
        )

    return all(map(has_label, fields[0]))


def _is_lost_in_change(match: Match, matches: Sequence[Match], changed: Mask, arriving: bool) -> bool:
    window = match.box(arriving).grown(_NEAR).within(Box.frame(changed))
    explained = carried(matches, window, False) | carried(matches, window, True)
    own = carried([match], window, arriving)
    return bool((changed[window.at] & ~explained).sum() > (changed[window.at] & own).sum())


class _Lettering:
    """The phrases at one end of a match. `height`, of its tallest letter, is 0 where it is no lettering."""

    def __init__(
        self,
        match: Match,
        matches: Sequence[Match],
        pictures: tuple[Pixels, Pixels],
        changed: Mask,
        arriving: bool,
    ) -> None:
        box = match.box(arriving)
        window = box.grown(TALLEST_LETTER).within(Box.frame(changed))
        inner, changed = box.moved(-window.x0, -window.y0), changed[window.at]
        here, other = (pictures[side][window.at] for side in (arriving, not arriving))
        ground = np.full_like(here, _ground(here, inner))
        contrast = channel_change(here, ground)
        ink = contrast > INK
        own = carried([match], window, arriving)
        self.moved = ink & own & changed
        # Bare ground, such as a shortened word leaves, with at most a scrap that fits by chance.
        self.is_blank = np.count_nonzero(contrast[own]) <= np.count_nonzero(match.misfit)

        _, shapes, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
        heights = stats[:, cv2.CC_STAT_HEIGHT]
        letters = ink & (heights <= TALLEST_LETTER)[shapes]
        is_solid = ink[inner.at].mean() > _SOLID and min(box.width, box.height) > _THICKEST_STROKE
        self.height = 0 if is_solid else int(heights[shapes[self.moved & letters]].max(initial=0))
        reach = np.ones((1, int(WORD_SPACE * self.height) + 1), np.uint8)
        self.phrases = cv2.connectedComponents(cv2.dilate(letters.view(np.uint8), reach))[1] * letters
        self.touched = np.unique(self.phrases[self.moved & letters])
        self.phrase_count = len(self.touched) if self.height else 0

        # Ink that wants an explanation: on this side, and on the other side at the same place.
        self.strays = letters & ~own
        self.window, self.other_ink = window, channel_change(other, ground) > INK
        self.successors = self.other_ink & own & changed
        self.successors &= ~carried([match], window, not arriving)
        jumped = match.source.within(match.target).empty
        if not jumped or Box.around(self.moved).width > _SHORT * self.height:
            self.strays &= changed & ~carried(matches, window, arriving)
            self.successors &= ~carried(matches, window, not arriving)

    def is_torn_out(self) -> bool:
        """Whether it is mostly scraps of phrases whose other letters did not come along."""
        strays = np.bincount(self.phrases[self.strays], minlength=self.phrases.max() + 1)
        rows, columns = np.nonzero(self.moved)
        owners = self.phrases[rows, columns]
        scraps = [
            phrase
            for phrase in self.touched
            if strays[phrase] > self.height / 2 and np.ptp(columns[owners == phrase]) < LONG * self.height
        ]
        return self.phrase_count - len(scraps) < _BLOCK and bool(np.isin(owners, scraps).mean() > 0.5)

    def refilled_fields(self) -> list[Box]:
        """Its phrases, if all are short values in whose place the other side has a value too."""
        fields = []
        for phrase in self.touched if self.height else ():
            box = Box.around(self.phrases == phrase)
            refilled = self.other_ink[box.at].sum() > np.count_nonzero(self.phrases[box.at]) / 4
            if not refilled or box.width > LONG * self.height:
                return []
            fields.append(box.moved(self.window.x0, self.window.y0))
        return fields

    def was_replaced(self) -> bool:
        return bool(self.successors.sum() > self.moved.sum() / 4)


def _ground(pixels: Pixels, box: Box) -> Pixels:
    """The colour just outside the box."""
    ring = np.zeros(pixels.shape[:2], bool)
    ring[box.grown(2).within(Box.frame(ring)).at] = True
    ring[box.at] = False
    return np.median(pixels[ring], axis=0).astype(np.uint8)
