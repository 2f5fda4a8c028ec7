"""Pulls a rough homography tight, by sliding the reference's lines onto the render's edges."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from validate_layout.common.arrays import Floats
from validate_layout.measure.align.transform import in_fractions, in_pixels, project
from validate_layout.measure.field import doubled, sample, sample_planes
from validate_layout.measure.lines import lengths, normals, points_along
from validate_layout.measure.study import WORKING_SIDE, Study

STRETCH = 24.0  # lines are followed in stretches of this many pixels
POINTS_A_STRETCH = 5
MOST_STRETCHES = 450
OFFSETS = np.arange(-14, 15, dtype=np.float32)
SLIPS = np.arange(-4, 5)  # pixels by which a redrawn line may miss its original
# How far a stretch looks for its edge, in pixels, round by round.
REACHES = ((8.0, 6.0, 5.0, 4.0), (5.0, 4.0, 3.0, 3.0), (3.0, 2.0, 1.5, 1.5, 1.5))
# How much each of a homography's eight entries resists a change. Turn, shear and tilt are rare.
STIFFNESS = np.array([0.002, 0.03, 0.0, 0.03, 0.002, 0.0, 0.03, 0.03])
# The ways in which a fit may move, as columns over those entries.
ANY_MOVE = np.eye(8)
STRETCH_AND_SHIFT = ANY_MOVE[:, [0, 4, 2, 5]]
ZOOM_AND_SHIFT = np.column_stack([ANY_MOVE[0] + ANY_MOVE[4], ANY_MOVE[2], ANY_MOVE[5]])
CROWD = 40  # pixels within which stretches of one direction share one vote


@dataclass(frozen=True)
class Stretches:
    centre: Floats
    normal: Floats
    weight: Floats
    profile: Floats  # the picture's own edges across each stretch, less their mean


def stretches_of(view: Study) -> Stretches:
    centre, owner = points_along(view.lines, STRETCH)
    centre, owner = centre[:MOST_STRETCHES], owner[:MOST_STRETCHES]
    # Furniture stands low in the picture and the shell shows above it.
    height_weight = np.interp(centre[:, 1] / view.size[1], [0.45, 0.8], [1.0, 0.35])
    weight = height_weight * np.sqrt(np.minimum(lengths(view.lines)[owner] / 100, 1))
    normal = normals(view.lines)[owner]
    own = _profiles(centre, normal, np.eye(3), view)[2]
    # One slat among many fits anywhere, so it counts for little.
    alone = own[:, np.abs(OFFSETS) <= 3].sum(axis=1) / (own.sum(axis=1) + 0.1)
    # A line between two surfaces outlasts a restyle more often than a line drawn on one.
    flanks = sample(view.surfaces, centre[:, None] + np.array([[-6], [6]]) * normal[:, None])
    step = np.minimum(np.linalg.norm(flanks[:, 0] - flanks[:, 1], axis=1), 15) + 5
    weight *= alone * step / 15
    # A window with its bars has ten times the lines of a bare corner, and must not outvote it.
    x, y = centre.T.astype(np.float32)
    near = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 < CROWD**2
    crowd = (near & (np.abs(normal @ normal.T) > 0.9)) @ weight
    return Stretches(
        centre, normal, weight / np.maximum(crowd, 1) ** 0.5, own - own.mean(axis=1, keepdims=True)
    )


def refine(reference: Study, stretches: Stretches, render: Study, rough: Floats, moves: Floats) -> Floats:
    homography = in_pixels(rough, reference.size, render.size)
    centred = np.array([[1, 0, -render.size[0] / 2], [0, 1, -render.size[1] / 2], [0, 0, WORKING_SIDE / 2]])
    centred /= WORKING_SIDE / 2
    for reaches in REACHES:
        centre, normal, response = _profiles(stretches.centre, stretches.normal, homography, render)
        response = _matched(stretches.profile, response)
        slopes = _slopes(project(centred, centre), normal)
        step = np.zeros(8)
        for reach in reaches:
            step = _solve(slopes, response, stretches.weight, step, reach, moves)
        change = np.eye(3) + np.append(step, 0).reshape(3, 3) / (WORKING_SIDE / 2)
        homography = np.linalg.inv(centred) @ change @ centred @ homography
    fractions = in_fractions(homography, reference.size, render.size)
    return fractions / fractions[2, 2]


def likeness(reference: Study, stretches: Stretches, render: Study, homography: Floats) -> Floats:
    """For each stretch and each of SLIPS, 0 to 1: how well the edges across it match the render's."""
    mapping = in_pixels(homography, reference.size, render.size)
    reach = int(SLIPS[-1])
    own = stretches.profile[:, reach:-reach]
    own = own - own.mean(axis=1, keepdims=True)
    other = sliding_window_view(
        _profiles(stretches.centre, stretches.normal, mapping, render)[2], own.shape[1], axis=1
    )
    spread = np.einsum("nok,nok->no", other, other) - np.einsum("nok->no", other) ** 2 / own.shape[1]
    correlation = np.einsum("nok,nk->no", other, own) / np.sqrt(
        ((own**2).sum(axis=1)[:, None] + 0.02) * (spread + 0.02)
    )
    # Cubed, so that a few exact matches beat many half ones.
    return np.maximum(correlation, 0) ** 3


def _profiles(
    centres: Floats, across: Floats, homography: Floats, render: Study
) -> tuple[Floats, Floats, Floats]:
    """Each stretch in the render, and how strong an edge of its direction is at each offset across it."""
    centre = project(homography, centres)
    along = project(homography, centres + across[:, ::-1] * np.array([1, -1])) - centre
    normal = along[:, ::-1] * np.array([-1, 1]) / np.maximum(np.linalg.norm(along, axis=1), 1e-6)[:, None]
    spread = np.linspace(-0.4, 0.4, POINTS_A_STRETCH) * STRETCH
    # Flat rows, since NumPy is slow on a short last axis.
    points = (centre.ravel() + spread[:, None] * along.ravel()).astype(np.float32)
    grid = points[:, None] + OFFSETS[:, None] * normal.ravel().astype(np.float32)
    planes = sample_planes(render.field_planes, grid.reshape(POINTS_A_STRETCH * len(OFFSETS), len(centre), 2))
    cos, sin = (plane.reshape(POINTS_A_STRETCH, len(OFFSETS), len(centre)).mean(axis=0) for plane in planes)
    wanted = doubled(normal).astype(np.float32).T
    response = np.maximum(cos * wanted[0] + sin * wanted[1], 0).T
    return centre, normal, response**2


def _matched(own: Floats, other: Floats) -> Floats:
    """How well a stretch's own edges fit at each offset, so that a frame's double edge finds its double."""
    reach, middle = 5, len(OFFSETS) // 2
    pattern = np.maximum(own[:, middle - reach : middle + reach + 1], 0)
    pattern /= pattern.sum(axis=1, keepdims=True) + 1e-3
    windows = sliding_window_view(np.pad(other, ((0, 0), (reach, reach))), 2 * reach + 1, axis=1)
    return 1.5 * np.einsum("nok,nk->no", windows, pattern)


def _slopes(position: Floats, normal: Floats) -> Floats:
    """How far each of the homography's eight entries moves a stretch across itself."""
    x, y = position.T
    nx, ny = normal.T
    outward = nx * x + ny * y
    return np.stack([nx * x, nx * y, nx, ny * x, ny * y, ny, -outward * x, -outward * y], axis=1)


def _solve(
    slopes: Floats, response: Floats, weight: Floats, step: Floats, reach: float, moves: Floats
) -> Floats:
    """One round of expectation and maximisation; a stretch with no edge in reach has no say."""
    pull = response**2 * np.exp(-0.5 * ((OFFSETS - (slopes @ step)[:, None]) / reach) ** 2)
    total = pull.sum(axis=1) + 1e-9
    target = pull @ OFFSETS / total
    scatter = pull @ OFFSETS**2 / total - target**2
    say = weight * total / (total + 0.15) / (1 + scatter / 8)
    normal_matrix = (slopes.T * say) @ slopes + np.diag(STIFFNESS * say.sum() * 0.3 + 0.02)
    return moves @ np.linalg.solve(moves.T @ normal_matrix @ moves, moves.T @ slopes.T @ (say * target))
