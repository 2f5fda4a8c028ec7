"""The baseline: the same trees and budget, with random changes in place of the solver and directed edits."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from validate_layout.extras.plans.check import check, penalty
from validate_layout.extras.plans.geometry import bounds
from validate_layout.extras.plans.model import Brief, Room
from validate_layout.extras.plans.repair import tree as trees
from validate_layout.extras.plans.repair.complete import complete
from validate_layout.extras.plans.repair.project import project
from validate_layout.extras.plans.repair.run import BUDGET, Repair
from validate_layout.extras.plans.repair.tree import Cut, Forest, Tree


class State(NamedTuple):
    forest: Forest
    weights: list[float]  # a cut shares out its cell by the weights of its parts
    outline: list[float]
    edits: int = 0


def random_search(brief: Brief, proposal: Sequence[Room]) -> Repair:
    """Makes one random change at a time, and keeps it if the penalty falls."""
    if not check(brief, proposal):
        return Repair(list(proposal), [], 1, 0)
    rng = random.Random(0)
    rooms = complete(brief, proposal)
    drawn = bounds(room.box for room in rooms)
    state = State(project(rooms, brief.storeys), [room.area for room in rooms], _clipped(brief, drawn))
    best = _laid_out(rooms, state)
    faults, used = check(brief, best), 2
    while faults and used < BUDGET:
        changed = _changed(brief, state, rng)
        plan = _laid_out(rooms, changed)
        used += 1
        if penalty(found := check(brief, plan)) < penalty(faults):
            state, best, faults = changed, plan, found
    return Repair(best, faults, used, state.edits)


def _changed(brief: Brief, state: State, rng: random.Random) -> State:
    kind = rng.choice(("ratio", "ratio", "outline", "swap", "flip", "move"))
    storey = rng.randrange(brief.storeys)
    tree = state.forest[storey]
    if kind == "outline":
        return state._replace(outline=_clipped(brief, [wall + rng.gauss(0, 0.5) for wall in state.outline]))
    if kind == "ratio" or isinstance(tree, int):
        members = trees.leaves(rng.choice(list(trees.subtrees(tree))))
        factor = math.exp(rng.gauss(0, 0.3))
        return state._replace(
            weights=[w * factor if n in members else w for n, w in enumerate(state.weights)]
        )
    a, b = rng.sample(trees.leaves(tree), 2)
    if kind == "swap":
        tree = trees.replace(tree, {a: b, b: a})
    elif kind == "flip":
        node = rng.choice([node for node in trees.subtrees(tree) if isinstance(node, Cut)])
        tree = trees.replace(tree, {node: trees.join(1 - node.axis, node.parts)})
    else:
        tree = trees.replace(trees.without(tree, a), {b: trees.beside(b, a, rng.randrange(4))})
    return state._replace(
        forest=(*state.forest[:storey], tree, *state.forest[storey + 1 :]), edits=state.edits + 1
    )


def _clipped(brief: Brief, outline: Sequence[float]) -> list[float]:
    left, front, right, rear = brief.envelope
    x0, y0 = min(max(outline[0], left), right - 1), min(max(outline[1], front), rear - 1)
    return [x0, y0, min(max(outline[2], x0 + 1), right), min(max(outline[3], y0 + 1), rear)]


def _laid_out(rooms: Sequence[Room], state: State) -> list[Room]:
    plan = list(rooms)

    def fill(tree: Tree, cell: list[float]) -> None:
        if isinstance(tree, int):
            plan[tree] = rooms[tree].at(cell)
            return
        shares = [sum(state.weights[n] for n in trees.leaves(part)) for part in tree.parts]
        start, scale = cell[tree.axis], (cell[tree.axis + 2] - cell[tree.axis]) / sum(shares)
        for part, share in zip(tree.parts, shares, strict=True):
            inner = list(cell)
            inner[tree.axis], inner[tree.axis + 2] = start, start + share * scale
            fill(part, inner)
            start += share * scale

    for tree in state.forest:
        fill(tree, state.outline)
    return plan
