"""Places every wall of one forest, as near to the target as the limits and chosen links allow.

Positions are numbered: first the faces, then the tree's lines, then a fixed zero.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.extras.plans.geometry import bounds, opposite, outward
from validate_layout.extras.plans.model import Room
from validate_layout.extras.plans.repair import limits
from validate_layout.extras.plans.repair.limits import MARGIN, Apart, inside
from validate_layout.extras.plans.repair.links import PASSAGE, Link, passage_limit, passage_sides
from validate_layout.extras.plans.repair.quadratic import minimise
from validate_layout.extras.plans.repair.target import Target
from validate_layout.extras.plans.repair.tree import Forest, number_lines

# How far a row gives under a unit force. When not all can hold, open space goes first: that is one fault,
# where squeezing the rooms would be many.
RIGID, FIRM, YIELDING = 1e-8, 1e-6, 2e-5
NEAR = 0.25  # m: a room nearer to its target than this pulls like a spring, a farther one with constant force
SHAPE_STIFFNESS, COMPACT_STIFFNESS = 1.5, 6.0  # against a change of size, over the room's side
LINE_STIFFNESS = 1e-3  # only settles lines that no wall lies on
THINNEST = 0.05  # m
OVERHANG = 4 / 3  # an upper storey sits within the ground floor unless it is this much larger


class Solution(NamedTuple):
    rooms: list[Room]
    shortfall: float  # metres by which the rows were missed, summed
    room_forces: Floats  # how hard each room's own limits and links press
    link_shortfalls: dict[Link, float]


class Walls:
    def __init__(self, target: Target, forest: Forest, moved: Collection[int] = ()) -> None:
        self.target = target
        self.lines = number_lines(forest)
        self._faces = 4 * len(target.rooms)
        self._zero = self._faces + self.lines.total
        self._line_of = self._faces + np.array(self.lines.cells).ravel()
        self._outlines = (self._faces + np.array(self.lines.outlines)).tolist()
        self._leaders = self._align_faces(moved)
        self._tangents: list[Floats] = []

    def solve(self, links: Sequence[Link], near: Sequence[Room] | None, footprint: bool) -> Solution:
        """`near` is an earlier placement, about which the distances, stairs and footprint are linearised."""
        rooms = self.target.rooms
        leaders = self._leaders.copy()
        for link in links:
            if link.kind == "door":
                faces = [4 * link.room + link.side, 4 * link.source + opposite(link.side)]
                leaders[faces] = self._line_of[faces]
        _, unknown_of = np.unique(leaders, return_inverse=True)
        spread = np.eye(unknown_of.max() + 1)[unknown_of]  # positions x unknowns

        blocks = [self._shape_block(spread), self._apart_block(list(self._frame(leaders)), spread)]
        link_rows = [(n, row) for n, link in enumerate(links) for row in self._link_rows(link, near or rooms)]
        blocks.append(self._apart_block([row for _, row in link_rows], spread))
        if footprint and near:
            # Earlier tangents stay, or the storeys would take turns at being too large.
            self._tangents += limits.footprint_rows(near, self.target.brief.max_footprint)
            tangents = np.array(self._tangents)
            blocks.append((tangents[:, :-1] @ spread[: self._faces], tangents[:, -1]))
        counts = [len(least) for _, least in blocks]
        give = np.repeat((FIRM, RIGID, FIRM, YIELDING * counts[-1] / 2)[: len(blocks)], counts)
        rows, least = (np.concatenate(column) for column in zip(*blocks, strict=True))
        unknowns, forces = minimise(*self._objective(spread, near), rows, least, give)

        missed = np.maximum(0, forces * give - MARGIN)
        of_links = slice(counts[0] + counts[1], sum(counts[:3]))
        owners = np.repeat(np.arange(len(rooms)), [len(limits.shape_rows(room.type)) for room in rooms])
        room_forces = np.bincount(owners, forces[: counts[0]])
        link_shortfalls = dict.fromkeys(links, 0.0)
        for (n, _), force, miss in zip(
            link_rows, forces[of_links].tolist(), missed[of_links].tolist(), strict=True
        ):
            room_forces[links[n].room] += force
            link_shortfalls[links[n]] += miss
        placed = self._rooms_at(unknowns[unknown_of[: self._faces]])
        return Solution(placed, float(missed.sum()), room_forces, link_shortfalls)

    def _align_faces(self, moved: Collection[int]) -> Floats:
        """For each position, the one it moves with. Outside walls keep their steps but lose their noise."""
        target = self.target
        leaders = np.concatenate((self._line_of, np.arange(self._faces, self._zero)))
        drawn = [wall for room in target.rooms for wall in room.box]
        fixed, free = defaultdict(list), defaultdict(list)
        for face, line in enumerate(self._line_of.tolist()):
            if face // 4 in moved:
                continue
            if face in target.exposed:
                free[line, face % 4].append(face)
            else:
                fixed[line].append(drawn[face])
        for (line, _), faces in free.items():
            step: list[int] = []
            for face in sorted(faces, key=drawn.__getitem__):
                if fixed[line] and abs(drawn[face] - fmean(fixed[line])) <= target.wobble:
                    continue
                if step and drawn[face] - fmean(drawn[other] for other in step) > target.wobble:
                    step = []
                step.append(face)
                leaders[face] = step[0]
        return leaders

    def _objective(self, spread: Floats, near: Sequence[Room] | None) -> tuple[Floats, Floats]:
        """Squared distances, each divided by its last value, so that the sum of distances is what falls."""
        target = self.target
        faces = spread[: self._faces].reshape(len(target.rooms), 2, 2, -1)
        last = np.array([room.centre for room in near]) if near else target.centres.mean(axis=0)
        away = np.linalg.norm(last - target.centres, axis=1) if near or target.compact else 0
        stiffness = COMPACT_STIFFNESS if target.compact else SHAPE_STIFFNESS

        terms = np.concatenate((faces.mean(axis=1), faces[:, 1] - faces[:, 0])).reshape(self._faces, -1)
        aims = np.concatenate((target.centres, target.sizes)).ravel()
        weights = np.concatenate(
            (
                np.repeat(target.pull / np.maximum(away, NEAR), 2),
                (stiffness / target.sizes).ravel(),
            )
        )
        gaps = spread[: self._faces] - spread[self._line_of]
        weighted = terms.T * weights
        return weighted @ terms + LINE_STIFFNESS * gaps.T @ gaps, weighted @ aims

    def _shape_block(self, spread: Floats) -> tuple[Floats, Floats]:
        shapes = [limits.shape_rows(room.type) for room in self.target.rooms]
        rows = [shape[:, :4] @ spread[4 * n : 4 * n + 4] for n, shape in enumerate(shapes)]
        return np.concatenate(rows), np.concatenate(shapes)[:, 4]

    def _apart_block(self, rows: Sequence[Apart], spread: Floats) -> tuple[Floats, Floats]:
        with_zero = np.vstack((spread, np.zeros(spread.shape[1])))
        low, high, least = zip(*rows, strict=True) if rows else ((), (), ())
        return with_zero[list(high)] - with_zero[list(low)], np.array(least, float)

    def _frame(self, leaders: Floats) -> Iterator[Apart]:
        """Rooms stay in their cells, and outlines inside the setbacks."""
        target = self.target
        loose = np.flatnonzero(leaders[: self._faces] != self._line_of).tolist()
        for face in {int(leaders[face]): face for face in loose}.values():
            yield inside(face, int(self._line_of[face]), face % 4)
        for outline in self._outlines:
            for side, setback in enumerate(target.brief.envelope):
                yield self._within(outline[side], side, setback)
        if target.compact:
            areas = np.bincount([room.storey for room in target.rooms], target.areas)
            areas[0] *= OVERHANG
            largest = self._outlines[int(areas.argmax())]
            for outline in self._outlines:
                yield from (inside(outline[side], largest[side], side) for side in range(4))

    def _link_rows(self, link: Link, near: Sequence[Room]) -> Iterator[Apart]:
        brief, face = self.target.brief, 4 * link.room + link.side
        if link.kind == "door":
            yield from limits.door_rows(link.source, link.room, link.side)
        elif link.kind == "stair":
            yield from limits.stair_rows(link.source, link.room, near)
        elif link.kind == "facade":
            ways = passage_sides(brief, bounds(room.box for room in near), link.side)
            for outline in self._outlines:
                yield inside(outline[link.side], face, link.side)
                yield from (self._within(outline[way], way, passage_limit(brief, way)) for way in ways)
        elif (line := int(self._line_of[face])) not in self._outlines[0]:
            for lining in self.target.exposed.intersection(np.flatnonzero(self._line_of == line).tolist()):
                if self._leaders[lining] != line:
                    yield inside(lining, line, lining % 4, PASSAGE * 2 / 3)  # from both sides of the court

    def _within(self, position: int, side: int, limit: float) -> Apart:
        return inside(position, self._zero, side, -outward(side) * limit)

    def _rooms_at(self, faces: Floats) -> list[Room]:
        envelope = np.array(self.target.brief.envelope)
        boxes = faces.round(3).reshape(-1, 4)
        low = np.clip(boxes[:, :2], envelope[:2], envelope[2:] - THINNEST)
        high = np.clip(boxes[:, 2:], low + THINNEST, envelope[2:])
        return [
            room.at(box) for room, box in zip(self.target.rooms, np.hstack((low, high)).tolist(), strict=True)
        ]
