"""Seeded briefs for small multi-dwelling lots."""

import math
import random

from validate_layout.extras.plans.model import Brief, Dwelling

COUNT = 72
# Dwellings, then lot width and depth in metres.
RANGES = {"adu_pair": ((2, 2), (13, 18), (19, 26)), "courtyard": ((3, 6), (17, 23), (22, 29))}
MIN_HEADROOM = 1.4  # what a storey may have, over the least that its rooms need


def make_brief(number: int) -> Brief:
    rng = random.Random(f"brief {number}")
    kind = "courtyard" if number % 2 else "adu_pair"
    counts, widths, depths = RANGES[kind]
    while True:
        brief = Brief(
            id=f"B{number:04}",
            type=kind,
            width=round(rng.uniform(*widths), 1),
            depth=round(rng.uniform(*depths), 1),
            storeys=rng.choice((1, 2, 2)),
            dwellings=tuple(Dwelling(f"U{n}", rng.choice((1, 2, 2, 3))) for n in range(rng.randint(*counts))),
        )
        need = max(sum(dwelling.min_area for dwelling in storey) for storey in by_storey(brief))
        if brief.storey_capacity >= MIN_HEADROOM * (need + brief.min_common_area):
            return brief


def by_storey(brief: Brief) -> list[tuple[Dwelling, ...]]:
    """The dwellings shared out in order, from the ground up."""
    each = math.ceil(len(brief.dwellings) / brief.storeys)
    return [brief.dwellings[storey * each : (storey + 1) * each] for storey in range(brief.storeys)]
