"""Gathers changed pixels into a ranked list of boxes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from typing import Any

import cv2
import numpy as np

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import COLOUR_BITS, alpha_change, channel_change, cut, packed
from validate_layout.extras.screenshots.edits import Edit, find_edits
from validate_layout.extras.screenshots.moves import TALLEST_LETTER
from validate_layout.extras.screenshots.shifts import DITHER, Shift, find_shifts

MAX_REGIONS = 50
FAINT = 16  # of 255 in any channel; compression and anti-aliasing noise mostly stay within it
MINOR_KINDS = ("faint", "speck", "hidden")
OVERHANG_KINDS = ("added", "removed")  # beyond the common area of unequal pictures
_SPECK = 4  # pixels; Chromium smooths a round corner differently once it has moved
_FRINGE = 3  # pixels of anti-aliasing around a change, which belong to it
_CELL = 8  # pixels; changes up to two cells apart join, as the words of a line should

_WHAT = {
    "changed": "Changed",
    "faint": f"Faintly changed (by {FAINT} of 255 or less)",
    "speck": "A speck in moved content",
    "transparency": "Differs in transparency alone",
    "hidden": "Differs only in the colour stored under fully transparent pixels",
}


@dataclass(frozen=True)
class Region:
    kind: str  # "moved", one of OVERHANG_KINDS, or a key of _WHAT
    box: Box
    pixels: int
    text: str
    offset: tuple[int, int] = (0, 0)  # how far the content at this place moved
    apart: tuple[Box, Box] | None = None  # its box on each side, where `box` and `offset` don't tell
    pushed: Box | None = None  # the text that an edited word pushed along

    @property
    def places(self) -> tuple[Box, Box]:
        """In the reference and in the candidate."""
        return self.apart or (self.box.moved(-self.offset[0], -self.offset[1]), self.box)

    def as_record(self) -> dict[str, Any]:
        record = {"kind": self.kind, "box": list(self.box), "pixels": self.pixels, "text": self.text}
        record |= {"referenceBox": list(self.places[0]), "candidateBox": list(self.places[1])}
        record |= {"offset": list(self.offset)} if any(self.offset) else {}
        return record | ({"pushed": list(self.pushed)} if self.pushed else {})


@dataclass(frozen=True)
class Differences:
    changed_pixels: int  # in any of the four channels
    alpha_pixels: int
    alpha_alone: bool
    shifts: list[Shift]
    regions: list[Region]  # the overhang, then largest first, and the minor kinds last
    region_count: int  # may exceed MAX_REGIONS

    def summary(self, some_ignored: bool) -> str:
        where = " outside the ignored areas" if some_ignored else ""
        overhang = [each for each in self.regions if each.kind in OVERHANG_KINDS]
        if not overhang:
            return self._told(where)
        common = replace(
            self,
            changed_pixels=self.changed_pixels - sum(each.pixels for each in overhang),
            regions=[each for each in self.regions if each not in overhang],
            region_count=self.region_count - len(overhang),
        )
        return " ".join([*(each.text for each in overhang), common._told(f" in the common area{where}")])

    def _told(self, where: str) -> str:
        if not self.changed_pixels:
            return f"No pixel differs{where}."
        count = f"{_many(self.changed_pixels, 'pixel')} differ{'s' * (self.changed_pixels == 1)}{where}"
        if self.alpha_alone:
            return f"{count}, in transparency alone. The distance reads stored colour and does not see this."
        moves = [each.text for each in self.shifts]
        others = self.region_count - len(moves)
        alpha = [f"Transparency differs in {_many(self.alpha_pixels, 'pixel')}."] * bool(self.alpha_pixels)
        if not moves:
            return " ".join([f"{count}, in {_many(others, 'place')}.", *alpha])
        minor = sum(each.kind in MINOR_KINDS for each in self.regions)
        if minor + len(moves) == len(self.regions):
            apart = f", apart from {_many(others, 'faint or tiny change')}" * bool(others)
            return " ".join([f"{count}, and content has only shifted{apart}.", *moves])
        aside = ", faint or tiny changes aside" * bool(minor)
        beyond = f"Beyond that, {_many(others - minor, 'place')} changed{aside}."
        return " ".join([f"{count}.", *moves, beyond, *alpha])


def find_differences(current: Pixels, candidate: Pixels, ignored: Sequence[Box] = ()) -> Differences:
    """Within `ignored`, the two pictures are equal already."""
    found = _by_pixels(current, candidate, ignored)
    places = [each.box for each in found.regions if each.kind == "changed"]
    edited = find_edits(current, candidate, places, found.shifts)
    # An ignored area holds the reference's pixels, which read as an edit where the text around them moved.
    if not edited.edits or any(not edit.new.within(box).empty for edit in edited.edits for box in ignored):
        return found
    rest = _by_pixels(*edited.erased(current, candidate), ignored)
    words = [_edited_region(edit, current, candidate) for edit in edited.edits]
    regions, count = ranked([*rest.regions, *words]), rest.region_count + len(words)
    return replace(found, shifts=rest.shifts, regions=regions, region_count=count)


def ranked(regions: list[Region]) -> list[Region]:
    order = sorted(
        regions, key=lambda each: (each.kind not in OVERHANG_KINDS, each.kind in MINOR_KINDS, -each.pixels)
    )
    return order[:MAX_REGIONS]


def _edited_region(edit: Edit, current: Pixels, candidate: Pixels) -> Region:
    dx, dy = edit.offset
    old = edit.old.moved(dx, dy)
    box = edit.new.joined(old) if _coincide(old, edit.new) else edit.new
    box = box.within(Box.frame(candidate))
    pixels = int(np.count_nonzero(channel_change(cut(current, box.moved(-dx, -dy)), cut(candidate, box))))
    text = f"Changed: {_many(pixels, 'pixel')} within {box}. The text beside it only moved along."
    return Region("changed", box, pixels, text, edit.offset, (edit.old, edit.new), edit.pushed)


def _by_pixels(current: Pixels, candidate: Pixels, ignored: Sequence[Box]) -> Differences:
    change = channel_change(current, candidate)
    total = int(np.count_nonzero(change))
    if not total:
        return Differences(0, 0, False, [], [], 0)
    shifts, change = find_shifts(current, candidate, change)
    for box, shift in product(ignored, shifts):  # what was filled in there could not move along
        change[box.at] = change[box.moved(shift.dx, shift.dy).within(shift.target).at] = 0

    frame = Box.frame(change)
    regions = [
        Region("moved", each.box.joined(each.target), each.pixels, each.text, apart=(each.box, each.target))
        for each in shifts
    ]
    count = len(regions)
    # Clear changes are boxed first, or faint noise would join them all into one.
    for least in (FAINT + 1, 1):
        boxes, found = _clusters(change >= least)
        count += found
        for box in boxes:
            near = box.grown(_FRINGE).within(frame)
            box = Box.around(change[near.at]).moved(near.x0, near.y0)
            if box.empty:
                count -= 1
                continue
            regions.append(_region(box, change[box.at], current, candidate, shifts))
            change[box.at] = 0
        if found > len(boxes):
            break
    paired = _paired_across_moves(regions, shifts, candidate)
    count -= len(regions) - len(paired)
    return Differences(total, *alpha_change(current, candidate), shifts, ranked(paired), count)


def _paired_across_moves(regions: list[Region], shifts: list[Shift], candidate: Pixels) -> list[Region]:
    """A change on the rim of moved content is found twice: where it was and where it is. Those become one."""
    regions = list(regions)
    changes = [each for each in regions if each.kind == "changed" and not any(each.offset)]
    for shift, (was, now) in product(shifts, permutations(changes, 2)):
        if (
            not _coincide(was.box.moved(shift.dx, shift.dy), now.box)
            or was not in regions
            or now not in regions
        ):
            continue
        on_rim = not was.box.within(shift.box.grown(TALLEST_LETTER)).empty
        vacated = was.box.within(shift.target) == was.box or not np.ptp(packed(candidate)[was.box.at])
        if on_rim and vacated:
            regions.remove(was)
            regions[regions.index(now)] = replace(now, offset=(shift.dx, shift.dy), apart=(was.box, now.box))
    return regions


def _coincide(first: Box, second: Box) -> bool:
    return 2 * first.within(second).area > min(first.area, second.area)


def _clusters(mask: Mask) -> tuple[list[Box], int]:
    """The boxes of the largest clusters, and how many clusters there are.

    A box takes in all that earlier ones left inside it. So a solid change comes before the islands in it,
    and an outline after what it surrounds.
    """
    area = Box.around(mask)
    if area.empty:
        return [], 0
    mask = mask[area.at]
    padded = np.pad(mask, [(0, -side % _CELL) for side in mask.shape])
    cells = padded.view(np.uint64).reshape(-1, _CELL, padded.shape[1] // _CELL).max(axis=1) > 0
    joined = cv2.dilate(cells.view(np.uint8), np.ones((2, 2), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    solid: list[Box] = []
    outlines: list[Box] = []
    for label in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MAX_REGIONS]:
        x, y, width, height = stats[label, :4].tolist()
        own = Box.around(
            (labels[y : y + height, x : x + width] == label) & cells[y : y + height, x : x + width]
        )
        rough = Box(*(side * _CELL for side in own.moved(x, y)))
        box = Box.around(mask[rough.at]).moved(area.x0 + rough.x0, area.y0 + rough.y0)
        is_solid = stats[label, cv2.CC_STAT_AREA] > width * height / 2
        (solid if is_solid else outlines).append(box)
    return solid + outlines[::-1], count - 1


def _region(box: Box, change: Pixels, current: Pixels, candidate: Pixels, shifts: list[Shift]) -> Region:
    # Where moved content arrived intact, the change is what it covered, and that did not move.
    carried = [
        (each.dx, each.dy)
        for each in shifts
        if box.within(each.target) == box
        and channel_change(current[box.moved(-each.dx, -each.dy).at], candidate[box.at]).max() > DITHER
    ]
    dx, dy = carried[0] if carried else (0, 0)
    before, after = packed(current)[box.moved(-dx, -dy).at], packed(candidate)[box.at]
    if not np.bitwise_or.reduce(before ^ after, axis=None) & COLOUR_BITS:
        kind = "transparency"
    elif ((before | after) * (change > 0)).max() <= COLOUR_BITS:
        kind = "hidden"
    elif change.max() <= FAINT:
        kind = "faint"
    else:
        kind = "speck" if carried and np.count_nonzero(change > FAINT) <= _SPECK else "changed"
    pixels = int(np.count_nonzero(change))
    text = f"{_WHAT[kind]}: {_many(pixels, 'pixel')} within {box}."
    return Region(kind, box, pixels, text, (dx, dy))


def _many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
