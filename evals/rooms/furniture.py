"""Random furnishings. A piece is placed by a wall, so it keeps its place when the shell is edited."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evals.rooms.scene import WALLS, Camera, Opening, Rng, Shell, Solid, Span, overlap
from validate_layout.common.boxes import area

Put = Callable[[Span, Span, Span, str], Solid]  # along, up, out, material


@dataclass(frozen=True)
class Piece:
    kind: str
    wall: str
    along: Span
    up: Span
    out: Span
    seed: int = 0


# The range of widths, the span in height and the span out from the wall.
SIZES: dict[str, tuple[Span, Span, Span]] = {
    "sofa": ((1.7, 2.4), (0, 0.85), (0.12, 1.0)),
    "bed": ((1.5, 1.9), (0, 1.05), (0.05, 2.1)),
    "armchair": ((0.8, 0.95), (0, 0.85), (0.3, 1.1)),
    "sideboard": ((1.0, 1.8), (0, 0.7), (0.03, 0.45)),
    "shelves": ((0.7, 1.2), (0, 1.9), (0.02, 0.35)),
    "wardrobe": ((0.9, 1.4), (0, 2.0), (0.02, 0.6)),
    "table": ((0.8, 1.3), (0, 0.45), (1.5, 2.1)),
    "plant": ((0.55, 0.75), (0, 1.4), (0.1, 0.7)),
    "lamp": ((0.38, 0.45), (0, 1.65), (0.15, 0.55)),
    "art": ((0.5, 1.2), (1.2, 1.9), (0, 0.03)),
    "pendant": ((0.35, 0.5), (2.0, 3.6), (1.8, 2.25)),
}


def furnish(rng: Rng, shell: Shell, camera: Camera, keep_clear: tuple[Opening, ...] = ()) -> list[Piece]:
    """A roomful of pieces that are in sight and stand in front of no opening."""
    kinds = [str(rng.choice(["sofa", "sofa", "bed"])), "table", "art"]
    kinds += list(rng.choice(list(SIZES)[2:], rng.integers(4, 8), replace=False))
    pieces: list[Piece] = []
    for kind in kinds:
        for _ in range(15):
            piece = random_piece(rng, shell, kind)
            if has_room(piece, pieces, shell, camera, keep_clear):
                pieces.append(piece)
                break
    if rng.random() < 0.7:
        start, width = shell.left + rng.uniform(0.6, 1.2), rng.uniform(1.8, shell.right - shell.left - 1.4)
        pieces.append(Piece("rug", "back", (start, start + width), (0, 0.015), (rng.uniform(0.6, 1.1), 2.9)))
    if rng.random() < 0.35:
        pieces += [p for o in shell.openings if o.kind == "window" for p in curtains(o, drawn=0.04)]
    return pieces


def random_piece(rng: Rng, shell: Shell, kind: str) -> Piece:
    widths, up, out = SIZES[kind]
    wall, width = str(rng.choice(WALLS)), rng.uniform(*widths)
    start = rng.uniform(shell.left + 0.1 if wall == "back" else 1.4, shell.extent(wall)[1] - width - 0.1)
    up = (up[0], up[1] * rng.uniform(0.9, 1.1))
    return Piece(kind, wall, (start, start + width), up, out, int(rng.integers(1 << 30)))


def has_room(
    piece: Piece, others: list[Piece], shell: Shell, camera: Camera, keep_clear: tuple[Opening, ...] = ()
) -> bool:
    for opening in (*shell.openings, *keep_clear):
        in_front = opening.wall == piece.wall and overlap(opening.along, piece.along, 0.12)
        if in_front and piece.out[0] < 1 and piece.up[1] > opening.up[0] + 0.15:
            return False
    solid = bulk(piece, shell)
    obstacles = [bulk(other, shell) for other in others if other.kind != "rug"]
    obstacles += [shell.on_wall(wall, along, (0, shell.height), (0, 0.3)) for wall, along in shell.columns]
    for other in obstacles:
        if all(overlap((solid.low[i], solid.high[i]), (other.low[i], other.high[i]), 0.05) for i in range(3)):
            return False
    return solid.low[2] > 1.6 and 0.003 < area(camera.box(solid)) < 0.25


def bulk(piece: Piece, shell: Shell) -> Solid:
    return shell.on_wall(piece.wall, piece.along, piece.up, piece.out)


def curtains(opening: Opening, drawn: float) -> list[Piece]:
    """A pair that each cover the share `drawn` of the opening's width."""
    start, end = opening.along
    reach, up = drawn * (end - start), (0.04, opening.up[1] + 0.16)
    spans = ((start - 0.28, start + reach), (end - reach, end + 0.28))
    rail = Piece("rail", opening.wall, (start - 0.33, end + 0.33), (up[1], up[1] + 0.025), (0.1, 0.125))
    return [rail, *(Piece("curtain", opening.wall, along, up, (0.08, 0.15)) for along in spans)]


def build_pieces(pieces: list[Piece], shell: Shell) -> list[Solid]:
    solids: list[Solid] = []
    for piece in pieces:
        put = partial(shell.on_wall, piece.wall)
        if piece.kind in _ONE_SOLID:
            solids.append(put(piece.along, piece.up, piece.out, _ONE_SOLID[piece.kind]))
        else:
            solids += _BUILDERS[piece.kind](put, piece, np.random.default_rng(piece.seed))
    return solids


def _ball(solid: Solid) -> Solid:
    return replace(solid, shape="ball")


def _divide(span: Span, parts: int, gap: float) -> list[Span]:
    cuts = np.linspace(*span, parts + 1)
    return [(start + gap, end - gap) for start, end in zip(cuts, cuts[1:], strict=False)]


def _legs(put: Put, piece: Piece, height: float) -> Iterator[Solid]:
    for along in (piece.along[0] + 0.04, piece.along[1] - 0.09):
        for out in (piece.out[0] + 0.04, piece.out[1] - 0.09):
            yield put((along, along + 0.05), (0, height), (out, out + 0.05), "wood")


def _seat(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    (start, end), (rear, front) = piece.along, piece.out
    cloth = "fabric" if piece.kind == "sofa" else "accent"
    yield from _legs(put, piece, 0.12)
    yield put(piece.along, (0.12, 0.3), piece.out, cloth)
    yield put(piece.along, (0.3, piece.up[1] - 0.05), (rear, rear + 0.15), cloth)
    for arm in ((start, start + 0.15), (end - 0.15, end)):
        yield put(arm, (0.3, 0.6), piece.out, cloth)
    for along in _divide((start + 0.15, end - 0.15), round((end - start) / 0.8), 0.012):
        yield put(along, (0.31, 0.45), (rear, front + 0.03), cloth)
        yield put(along, (0.46, piece.up[1]), (rear + 0.1, rear + 0.28), cloth)
        if rng.random() < 0.7:
            pillow = (along[0] + 0.05, along[0] + 0.47)
            yield _ball(put(pillow, (0.42, 0.78), (rear + 0.24, rear + 0.44), "cushion"))


def _bed(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    (start, end), (rear, front) = piece.along, piece.out
    yield put(piece.along, piece.up, (rear, rear + 0.08), str(rng.choice(["wood", "fabric"])))
    yield put(piece.along, (0.05, 0.3), piece.out, "wood")
    yield put((start + 0.03, end - 0.03), (0.3, 0.52), (rear, front - 0.04), "linen")
    yield put(
        (start - 0.01, end + 0.01), (0.2, 0.54), (front - rng.uniform(0.7, 1.3), front - 0.15), "accent"
    )
    for along in _divide(piece.along, 2, 0.06):
        yield _ball(put(along, (0.48, 0.76), (rear + 0.08, rear + 0.5), "linen"))


def _cabinet(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    front, top = piece.out[1], piece.up[1]
    yield from _legs(put, piece, 0.12)
    yield put(piece.along, (0.12, top), (piece.out[0], front - 0.025), "wood")
    for along in _divide(piece.along, int(rng.integers(2, 4)), 0.015):
        yield put(along, (0.15, top - 0.03), (front - 0.025, front), "front")
        yield put((along[0] + 0.04, along[0] + 0.06), (top * 0.5, top * 0.62), (front, front + 0.02), "metal")
    if top < 1:
        yield _ball(
            put((piece.along[0] + 0.2, piece.along[0] + 0.38), (top, top + 0.3), (0.15, 0.33), "cushion")
        )


def _shelves(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    (start, end), (rear, front) = piece.along, piece.out
    yield put(piece.along, piece.up, (rear, rear + 0.02), "wood")
    for side in ((start, start + 0.03), (end - 0.03, end)):
        yield put(side, piece.up, piece.out, "wood")
    for level in np.linspace(0.05, piece.up[1] - 0.03, 6):
        yield put(piece.along, (level, level + 0.03), piece.out, "wood")
        if level < piece.up[1] - 0.2:
            first = rng.uniform(start + 0.04, end - 0.45)
            books = (first, first + rng.uniform(0.15, 0.4))
            yield put(books, (level, level + rng.uniform(0.2, 0.3)), (rear, front - 0.06), "books")


def _table(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    top, start, rear = piece.up[1], piece.along[0], piece.out[0]
    yield from _legs(put, piece, top - 0.04)
    yield put(piece.along, (top - 0.05, top), piece.out, "wood")
    book = put((start + 0.2, start + 0.48), (top, top + 0.04), (rear + 0.2, rear + 0.4), "accent")
    yield replace(book, turn=rng.uniform(0.1, 1.4))


def _plant(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    along, out = np.mean(piece.along), np.mean(piece.out)
    yield _ball(put((along - 0.18, along + 0.18), (-0.05, 0.4), (out - 0.18, out + 0.18), "linen"))
    yield put((along - 0.012, along + 0.012), (0.3, piece.up[1] - 0.2), (out - 0.012, out + 0.012), "wood")
    for _ in range(26):
        a, o, up = along + rng.normal(0, 0.11), out + rng.normal(0, 0.1), rng.uniform(0.55, piece.up[1])
        wide, tall = rng.uniform(0.04, 0.11, 2)
        yield _ball(put((a - wide, a + wide), (up - tall, up + tall), (o - 0.07, o + 0.07), "leaf"))


def _light(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    along, out, (low, high) = np.mean(piece.along), np.mean(piece.out), piece.up
    yield put((along - 0.01, along + 0.01), (low, high - 0.1), (out - 0.01, out + 0.01), "metal")
    shade = (high - 0.3, high) if piece.kind == "lamp" else (low - 0.05, low + 0.27)
    yield _ball(put(piece.along, shade, piece.out, "shade"))
    if piece.kind == "lamp":
        yield _ball(put((along - 0.15, along + 0.15), (-0.03, 0.04), (out - 0.15, out + 0.15), "metal"))


def _art(put: Put, piece: Piece, rng: Rng) -> Iterator[Solid]:
    (start, end), (low, high) = piece.along, piece.up
    yield put(piece.along, piece.up, piece.out, str(rng.choice(["wood", "metal"])))
    yield put((start + 0.03, end - 0.03), (low + 0.03, high - 0.03), (0, 0.033), "art")


_ONE_SOLID = {"rug": "rug", "curtain": "curtain", "rail": "metal"}
_BUILDERS = {
    "sofa": _seat,
    "armchair": _seat,
    "bed": _bed,
    "sideboard": _cabinet,
    "wardrobe": _cabinet,
    "shelves": _shelves,
    "table": _table,
    "plant": _plant,
    "lamp": _light,
    "pendant": _light,
    "art": _art,
}
