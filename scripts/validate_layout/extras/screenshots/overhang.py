"""What the larger of two pictures has beyond their common top left area."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from validate_layout.common.arrays import Pixels
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.change import channel_change, cut
from validate_layout.extras.screenshots.regions import Differences, Region, ranked
from validate_layout.extras.screenshots.shifts import DITHER


def with_overhang(
    found: Differences, current: Pixels, candidate: Pixels, ignored: Sequence[Box]
) -> Differences:
    """`found` is of the common area. `ignored` may reach past it."""
    old, new = Box.frame(current), Box.frame(candidate)
    dx, dy = new.width - old.width, new.height - old.height
    # Where something came or went higher up, the longer page ends in the other's end, moved.
    pushed = next((each for each in found.shifts if (each.dx, each.dy) == (dx, dy)), None)
    regions, changed, more = list(found.regions), found.changed_pixels, 0
    for kind, side, frame in (("added", "candidate", new), ("removed", "reference", old)):
        for box, pixels in _strips(frame, old.within(new), ignored):
            changed += pixels
            was, now = (box.moved(-dx, -dy), box) if kind == "added" else (box, box.moved(dx, dy))
            if pushed and channel_change(cut(current, was), cut(candidate, now)).max() <= DITHER:
                apart = pushed.box.joined(was), pushed.target.joined(now)
                regions = [
                    replace(each, box=Box.joined(*apart), apart=apart) if each.text == pushed.text else each
                    for each in regions
                ]
            else:
                regions.append(Region(kind, box, pixels, f"{kind.capitalize()}: only the {side} has {box}."))
                more += 1
    return replace(
        found, changed_pixels=changed, regions=ranked(regions), region_count=found.region_count + more
    )


def _strips(frame: Box, common: Box, ignored: Sequence[Box]) -> Iterator[tuple[Box, int]]:
    """Below the common area and to its right, each with the number of its pixels that count."""
    for strip in (frame._replace(y0=common.y1), frame._replace(x0=common.x1, y1=common.y1)):
        counted = np.ones((strip.height, strip.width), bool)
        for box in ignored:
            counted[box.within(strip).moved(-strip.x0, -strip.y0).at] = False
        if pixels := int(np.count_nonzero(counted)):
            yield Box.around(counted).moved(strip.x0, strip.y0), pixels
