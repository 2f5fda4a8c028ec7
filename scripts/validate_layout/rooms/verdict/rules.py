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
            "daylight": (0.3, 0.1),  # a picture on the wall is not lit from behind
            "outlined": (0.65, 0.053),  # a pool of light has no frame
            "size": (0.075, 0.015),  # lamps are smaller
            "bottom": (0.2, 0.04),  # ceiling lights are higher
            "folds": (0.25, -0.036),  # a sunlit curtain is all upright folds
            "daylight_there": (0.49, -0.067),
            "likeness": (0.44, -0.049),  # at night the light goes and the frame stays
            "more_detail": (0.17, 0.21),  # what hides a window has detail of its own
            "barest_edge": (0.37, 0.1),
        },
    ),
    "walled_up": Rule(
        "outlines",
        {
            "height": (0.21, 0.02),  # taller than most wall art
            "more_daylight": (0.053, 0.027),  # a view can be mostly trees, but some sky shows
            "folds": (0.42, -0.05),
            "more_detail": (0.81, 0.28),  # much to see here, plain wall there
            "barest_edge": (0.53, 0.055),
            "edges_kept": (0.35, -0.049),
        },
    ),
    "door": Rule(
        "outlines",
        {
            "height": (0.26, 0.02),
            "top": (0.46, -0.019),  # from above eye level
            "bottom": (0.59, 0.02),  # to well below it
            "outlined": (0.71, 0.046),
            "contrast": (24, 5.7),  # wall panelling is fainter
            "detail": (21, -2.6),  # shelves are busier
            "folds": (0.16, -0.028),
            "likeness": (0.5, -0.06),
            "contrast_there": (22, -2.6),  # one surface runs across its place
            "bare_edges": (0.32, 0.055),
        },
    ),
    "frame": Rule(
        "outlines",
        {
            "height": (0.18, 0.025),
            "faintest_edge": (0.94, 0.018),  # a complete frame
            "least_contrast": (23, 6.9),
            "folds": (0.15, -0.04),
            "more_detail": (0.99, -0.13),  # not simply something put before a bare wall
            "likeness": (0.59, -0.063),
            "edge_nearby": (0.82, -0.065),
            "barest_edge": (0.39, 0.18),
        },
    ),
    "resized": Rule(
        "resizes",
        {
            "lit_or_tall": (0.17, 0.062),
            "outlined": (0.84, 0.021),
            "least_contrast": (16, 5.3),
            "top": (0.098, 0.021),  # outlines that reach the top of the picture are mostly whole walls
            "likeness": (0.63, -0.045),
            "far_edge_kept": (0.9, -0.1),
            "near_edge_drawn": (0.51, 0.097),
            "near_edge_kept": (0.64, -0.11),  # a window bar or an inner frame is in both pictures
            "near_edge_step": (23, -2.9),
            "strip_unlike_wall": (62, -14),  # wall fills the difference, not a curtain or a cupboard
        },
    ),
    "ceiling": Rule(
        "lines",
        {
            "length": (134, 10),
            "steepness": (0.92, -0.099),
            "middle": (0.39, -0.036),  # the back of a sofa is lower
            "boundaries_above": (0.25, -0.044),  # only ceiling lies above it
            "step": (14, 2.9),  # it parts two surfaces
            "more_step": (0.96, 0.19),  # which run on in the other picture
            "edge_nearby": (0.96, -0.068),
        },
    ),
    "corner": Rule(
        "lines",
        {
            "length": (149, 10),
            "top": (0.36, -0.032),
            "boundaries_above_top": (2.4, -0.4),  # furniture has wall and a ceiling line above it
            "more_step": (1.2, 0.22),
            "edge_nearby": (0.93, -0.064),
            "twin": (0.21, 0.1),  # a new coat of paint can hide a corner, but can't draw it elsewhere
        },
    ),
}
