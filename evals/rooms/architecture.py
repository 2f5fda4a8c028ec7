"""Random shells and viewpoints, and the solids that a shell is built from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from evals.rooms.scene import FRONT, WALLS, Camera, Opening, Rng, Shell, Solid, overlap

THICKNESS = 0.22
CASING = 0.07
PILASTER = 0.28  # how far a column stands out from its wall


def random_view(rng: Rng, aspect: float) -> tuple[Shell, Camera]:
    """A room with at least one window in sight, seen head-on or toward a corner."""
    while True:
        width = rng.uniform(3.6, 6.0)
        shell = Shell(0, width, rng.uniform(4.4, 6.6), rng.uniform(2.45, 3.1))
        side = rng.choice([-1, 0, 1], p=[0.3, 0.4, 0.3])
        camera = Camera(
            (width * (0.5 - 0.22 * side + rng.uniform(-0.1, 0.1)), rng.uniform(1.2, 1.6), 0.2),
            yaw=side * rng.uniform(0.35, 0.65) + rng.normal(0, 0.04),
            pitch=rng.uniform(-0.12, 0.02),
            roll=rng.normal(0, 0.007),
            focal=rng.uniform(0.55, 0.8) * min(1.0, 1.5 / aspect) / min(1.0, aspect),
            aspect=aspect,
        )
        for kind in ["window", *rng.choice(["window", "door", "door"], rng.integers(1, 4))]:
            for _ in range(12):
                opening = random_opening(rng, shell, kind)
                if fits(shell, opening) and in_sight(shell, opening, camera):
                    shell = replace(shell, openings=(*shell.openings, opening))
                    break
        if rng.random() < 0.35:
            wall = str(rng.choice(WALLS))
            start = rng.uniform(1.0, shell.extent(wall)[1] - 0.6)
            along = (start, start + rng.uniform(0.3, 0.5))
            if not any(o.wall == wall and overlap(o.along, along, 0.3) for o in shell.openings):
                shell = replace(shell, columns=((wall, along),))
        if any(opening.kind == "window" for opening in shell.openings):
            return shell, camera


def random_opening(rng: Rng, shell: Shell, kind: str) -> Opening:
    wall = str(rng.choice(WALLS))
    start = rng.uniform(0.2, shell.extent(wall)[1] - 1.0)
    if kind == "window":
        width = rng.uniform(0.8, 2.2)
        sill = 0.12 if rng.random() < 0.15 else rng.uniform(0.65, 1.1)
        top = min(shell.height - 0.25, rng.uniform(2.0, 2.5))
        panes = (max(1, round(width / rng.uniform(0.5, 1.0))), int(rng.choice([1, 1, 2, 3])))
        return Opening("window", wall, (start, start + width), (sill, top), panes)
    up = (0, rng.uniform(2.0, 2.15))
    if rng.random() < 0.5:
        return Opening("door", wall, (start, start + rng.uniform(0.8, 0.95)), up)
    return Opening("doorway", wall, (start, start + rng.uniform(0.85, 1.5)), up)


def fits(shell: Shell, opening: Opening) -> bool:
    """Whether the opening lies inside its wall, clear of the shell's other openings and columns."""
    start, end = shell.extent(opening.wall)
    taken = [(o.wall, o.along) for o in shell.openings if o is not opening] + list(shell.columns)
    return (
        start + 0.2 < opening.along[0]
        and opening.along[1] < end - 0.2
        and 0 <= opening.up[0] < opening.up[1] < shell.height - 0.15
        and not any(wall == opening.wall and overlap(along, opening.along, 0.3) for wall, along in taken)
    )


def in_sight(shell: Shell, opening: Opening, camera: Camera) -> bool:
    x0, y0, x1, y1 = camera.bounds([shell.outline(opening)])[0]
    return bool(x0 > -0.03 and x1 < 1.03 and x1 - x0 > 0.05 and y1 - y0 > 0.14)


def build_shell(shell: Shell, *, cornice: bool) -> list[Solid]:
    low, high = np.array([shell.left - 3, 0, FRONT]), np.array([shell.right + 3, 0, shell.back + 3])
    solids = [
        Solid((low[0], -0.1, low[2]), (high[0], 0, high[2]), "floor"),
        Solid((low[0], shell.height, low[2]), (high[0], shell.height + 0.1, high[2]), "ceiling"),
    ]
    for wall in WALLS:
        solids += _wall(shell, wall, cornice)
    for wall, along in shell.columns:
        solids.append(shell.on_wall(wall, along, (0, shell.height), (0, PILASTER)))
    for opening in shell.openings:
        solids += _joinery(shell, opening)
    return solids


def _wall(shell: Shell, wall: str, cornice: bool) -> Iterator[Solid]:
    put = partial(shell.on_wall, wall)
    material = "feature" if wall == "back" else "wall"
    start, end = shell.extent(wall)
    if cornice:
        yield put((start, end), (shell.height - 0.08, shell.height), (0, 0.05), "trim")
    pieces = []
    for opening in sorted((o for o in shell.openings if o.wall == wall), key=lambda o: o.along):
        pieces += [((start, opening.along[0]), (0.0, shell.height))]
        pieces += [(opening.along, (0.0, opening.up[0])), (opening.along, (opening.up[1], shell.height))]
        start = opening.along[1]
    for along, up in [*pieces, ((start, end + THICKNESS), (0.0, shell.height))]:
        if up[1] > up[0]:
            yield put((along[0] - 1e-3, along[1] + 1e-3), up, (-THICKNESS, 0), material)
            if up[0] == 0:
                yield put(along, (0, 0.1), (0, 0.018), "trim")


def _joinery(shell: Shell, opening: Opening) -> Iterator[Solid]:
    put = partial(shell.on_wall, opening.wall)
    (start, end), (sill, top) = opening.along, opening.up
    lining = (-THICKNESS, 0.02)
    yield put((start - CASING, start + 0.01), (sill, top), lining, "trim")
    yield put((end - 0.01, end + CASING), (sill, top), lining, "trim")
    yield put((start - CASING, end + CASING), (top - 0.01, top + CASING), lining, "trim")
    if opening.kind == "window":
        yield put((start - 0.1, end + 0.1), (sill - 0.04, sill + 0.01), (-THICKNESS, 0.06), "trim")
        yield put(opening.along, opening.up, (-0.14, -0.13), "glass")
        for along in np.linspace(start + 0.03, end - 0.03, opening.panes[0] + 1):
            yield put((along - 0.025, along + 0.025), opening.up, (-0.13, -0.09), "sash")
        for up in np.linspace(sill + 0.03, top - 0.03, opening.panes[1] + 1):
            yield put(opening.along, (up - 0.02, up + 0.02), (-0.13, -0.095), "sash")
    elif opening.kind == "door":
        yield put(opening.along, opening.up, (-0.08, -0.04), "door")
        yield put((start + 0.06, start + 0.19), (1.0, 1.025), (-0.04, 0.02), "metal")
    else:
        # The next room. A side wall's is kept short of the back wall's, so that they never cut each other.
        near, far = shell.extent(opening.wall)
        yield put((near - 2.2, far + 2.2), (0, shell.height), (-2.3, -2.2), "beyond")
        if opening.wall != "back":
            yield put((far, far + 0.1), (0, shell.height), (-2.3, -THICKNESS), "beyond")
        else:
            for edge in (near - 0.1, far):
                yield put((edge, edge + 0.1), (0, shell.height), (-2.3, -THICKNESS), "beyond")
