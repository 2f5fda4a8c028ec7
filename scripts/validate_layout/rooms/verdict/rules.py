"""What a changed room looks like. A rule holds as far as all its conditions do.

The conditions are chosen by reason; their numbers are fitted by `python -m evals.rooms.fit`.
Lengths are pixels at the working size, contrasts are grey levels, and the rest are shares.
"""

from dataclasses import dataclass

import numpy as np

from validate_layout.rooms.evidence.gather import Family
from validate_layout.shared.arrays import Floats


@dataclass(frozen=True)
class Rule:
    family: Family
    # cue: (the value at which the condition half holds, how gradually; negative when less is more)
    conditions: dict[str, tuple[float, float]]

    def strength(self, cues: dict[str, Floats]) -> Floats:
        held = [logistic((cues[cue] - half) / width) for cue, (half, width) in self.conditions.items()]
        return np.prod(held, axis=0)


def logistic(value: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(value) / 2)


RULES = {
    "window": Rule(
        "outlines",
        {
            "daylight": (0.28, 0.11),  # a picture on the wall is not lit from behind
            "outlined": (0.62, 0.055),  # a pool of light has no frame
            "size": (0.095, 0.011),  # lamps are smaller
            "bottom": (0.255, 0.04),  # ceiling lights are higher
            "folds": (0.29, -0.04),  # a sunlit curtain is all upright folds
            "daylight_there": (0.47, -0.075),
            "likeness": (0.44, -0.05),  # at night the light goes and the frame stays
            "more_detail": (0.08, 0.21),  # what hides a window has detail of its own
            "barest_edge": (0.33, 0.1),
        },
    ),
    "walled_up": Rule(
        "outlines",
        {
            "height": (0.19, 0.02),  # taller than most wall art
            "size": (0.09, 0.015),
            "more_daylight": (0.05, 0.03),  # a view can be mostly trees, but some sky shows
            "folds": (0.45, -0.045),
            "more_detail": (0.69, 0.23),  # much to see here, plain wall there
            "barest_edge": (0.56, 0.055),
            "edges_kept": (0.38, -0.07),
        },
    ),
    "door": Rule(
        "outlines",
        {
            "height": (0.225, 0.022),
            "top": (0.47, -0.02),  # from above eye level
            "bottom": (0.58, 0.021),  # to well below it
            "outlined": (0.71, 0.04),
            "contrast": (27, 6),  # wall panelling is fainter
            "detail": (21, -3.4),  # shelves are busier
            "folds": (0.35, -0.06),
            "likeness": (0.53, -0.066),
            "contrast_there": (24, -3),  # one surface runs across its place
            "bare_edges": (0.34, 0.056),
        },
    ),
    "frame": Rule(
        "outlines",
        {
            "height": (0.17, 0.02),
            "faintest_edge": (0.92, 0.028),  # a complete frame
            "least_contrast": (22, 7),
            "folds": (0.18, -0.04),
            "more_detail": (1.05, -0.15),  # not simply something put before a bare wall
            "likeness": (0.59, -0.07),
            "edge_nearby": (0.83, -0.07),
            "barest_edge": (0.32, 0.19),
        },
    ),
    "resized": Rule(
        "resizes",
        {
            "lit_or_tall": (0.22, 0.06),
            "outlined": (0.65, 0.06),
            "least_contrast": (13, 4),
            "top": (0.09, 0.021),  # outlines that reach the top of the picture are mostly whole walls
            "likeness": (0.65, -0.046),
            "far_edge_kept": (0.9, -0.06),
            "near_edge_drawn": (0.55, 0.085),
            "near_edge_kept": (0.74, -0.12),  # a window bar or an inner frame is in both pictures
            "near_edge_step": (21, -7),
            "strip_unlike_wall": (40, -17),  # wall fills the difference, not a curtain or a cupboard
        },
    ),
    "ceiling": Rule(
        "lines",
        {
            "length": (113, 15),
            "steepness": (0.9, -0.1),
            "middle": (0.4, -0.03),  # the back of a sofa is lower
            "boundaries_above": (0.21, -0.05),  # only ceiling lies above it
            "step": (16, 3.4),  # it parts two surfaces
            "more_step": (0.84, 0.24),  # which run on in the other picture
            "edge_nearby": (0.88, -0.06),
        },
    ),
    "corner": Rule(
        "lines",
        {
            "length": (145, 10),
            "top": (0.31, -0.032),
            "boundaries_above_top": (2.4, -0.8),  # furniture has wall and a ceiling line above it
            "more_step": (0.85, 0.44),
            "edge_nearby": (0.81, -0.08),
            "twin": (0.22, 0.1),  # a new coat of paint can hide a corner, but can't draw it elsewhere
        },
    ),
}
