"""Tries one forest: places its walls, checks the plan, and keeps the count of evaluations."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from validate_layout.common.arrays import Floats
from validate_layout.extras.plans.access import Access
from validate_layout.extras.plans.check import check, penalty
from validate_layout.extras.plans.geometry import near_pairs
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import BEDROOMS, DEAD_ENDS, WALL_GAP, Room
from validate_layout.extras.plans.repair.links import Link, choose_links
from validate_layout.extras.plans.repair.target import Target
from validate_layout.extras.plans.repair.tree import Forest
from validate_layout.extras.plans.repair.walls import Solution, Walls

# Costs in metres, so that they add up with distances. The first two add to a plan's `fault`.
STRANDED = 2.0  # for a room that no door can reach
UNSETTLED = 0.02  # for a plan that the checker rejects though the solver met every constraint
RESIZING = 3.0  # counted as displacement, for a room whose area changes by a factor of e
AWKWARD = 4.0  # likewise, for a room that regrouping leaves behind a bedroom
EDIT = 0.02  # the mean displacement that a change of the tree must save


@dataclass(frozen=True)
class Layout:
    target: Target
    forest: Forest
    edits: int = 0
    moved: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Trial:
    layout: Layout
    rooms: list[Room]
    penalty: float
    fault: float  # 0 when the plan works; smoother than the penalty, so it guides the search
    cost: float
    blame: Floats  # for each room, from 0 to 1

    @property
    def rank(self) -> tuple[float, float]:
        return self.fault, self.cost


class OutOfBudget(Exception):
    pass


class Evaluator:
    """Every solve gives one plan, which is checked and counted."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self.best: Trial | None = None

    def settle(self, layout: Layout, rounds: int, rival: Trial | None = None) -> Trial:
        """The first solve has no doors, and shows which are nearest. Later ones hold them open.

        Doors only add limits, so a forest that already loses to `rival` without them is dropped.
        """
        target = layout.target
        walls = Walls(target, layout.forest, layout.moved)
        solution = walls.solve([], rival.rooms if rival else None, footprint=False)
        best = trial = self._judge(layout, solution, [], bare=True)
        if not trial.fault or (rival and (solution.shortfall, trial.cost) >= rival.rank):
            return trial

        strain: dict[Link, float] = defaultdict(float)
        for _ in range(rounds):
            links, stranded = choose_links(target, trial.rooms, walls.lines, strain)
            solution = walls.solve(links, trial.rooms, footprint=True)
            trial = self._judge(layout, solution, stranded)
            best = min(best, trial, key=lambda trial: trial.rank)
            if not trial.fault or (rival and trial.fault > 2 * rival.fault + UNSETTLED):
                break
            for link, missed in solution.link_shortfalls.items():
                strain[link] += 0.5 * (missed > 0) + missed + 0.1 * (link.kind == "court")
        return best

    def polish(self, trial: Trial, rounds: int) -> None:
        """Solving again about the answer tightens the linearisations."""
        layout = trial.layout
        walls = Walls(layout.target, layout.forest, layout.moved)
        for _ in range(rounds):
            links, stranded = choose_links(layout.target, trial.rooms, walls.lines, {})
            trial = self._judge(layout, walls.solve(links, trial.rooms, footprint=True), stranded)

    def _judge(self, layout: Layout, solution: Solution, stranded: list[int], bare: bool = False) -> Trial:
        target, rooms = layout.target, solution.rooms
        self.used += 1
        points = penalty(check(target.brief, rooms))
        fault = math.inf if bare else solution.shortfall + STRANDED * len(stranded) + UNSETTLED
        awkward = []
        if not points:
            access = Access(rooms, near_pairs(rooms, WALL_GAP))
            if not access.entries_without_route(OpenGround(target.brief, [room.box for room in rooms])):
                fault = 0  # the street doors are under open sky, too
            if target.compact:
                awkward = access.unreachable_rooms(dead_ends=DEAD_ENDS + BEDROOMS)
        blame = solution.room_forces / max(solution.room_forces.max(), 1e-9)
        if stranded or awkward:
            blame /= 4
            blame[stranded or awkward] = 1
        cost = _cost(layout, rooms) + AWKWARD * len(awkward) / len(rooms)
        trial = Trial(layout, rooms, points, fault, cost, blame)
        if self.best is None or _merit(trial) < _merit(self.best):
            self.best = trial
        if self.used >= self.budget:
            raise OutOfBudget
        return trial


def _merit(trial: Trial) -> tuple[float, bool, float]:
    return trial.penalty, trial.fault > 0, trial.cost


def _cost(layout: Layout, rooms: list[Room]) -> float:
    """Displacement alone would blow a bathroom up to carry its neighbours further."""
    target = layout.target
    moved = np.linalg.norm(np.array([room.centre for room in rooms]) - target.centres, axis=1)
    resized = np.log(np.array([room.area for room in rooms]) / target.areas)
    return float(np.mean(target.pull * moved + RESIZING * resized**2)) + EDIT * layout.edits
