"""The edits that full repair may make to a forest, the most promising first."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from validate_layout.extras.plans.geometry import near_pairs
from validate_layout.extras.plans.repair import tree as trees
from validate_layout.extras.plans.repair.tree import Cut, Tree
from validate_layout.extras.plans.repair.trial import Layout, Trial

WORTH_A_TRY = 0.5  # m that a swap promises to save, summed over its rooms
LEAST_BLAME = 0.05  # added so that even a room without faults is edited in the end


class Edit(NamedTuple):
    """`subject` trades places with `other`, has its cut turned, or moves to that `side` of `other`."""

    kind: Literal["swap", "flip", "move"]
    storey: int
    subject: Tree
    other: Tree
    side: int = 0


class _Part(NamedTuple):
    tree: Tree
    members: set[int]
    owner: str | None
    whole: bool
    area: float
    centre: list[float]


def mending_edits(trial: Trial, rng: random.Random) -> Iterator[Layout]:
    """Small edits around the rooms whose limits press hardest, drawn without replacement."""
    rooms, blame = trial.rooms, np.maximum(trial.blame, LEAST_BLAME).tolist()
    weighted = []
    near = {pair[:2] for pair in near_pairs(rooms)}
    for a, b in combinations(range(len(rooms)), 2):
        storey, kin = rooms[a].storey, rooms[a].dwelling == rooms[b].dwelling
        if storey != rooms[b].storey or not (kin or (a, b) in near):
            continue
        weight = (1 if kin else 0.1) / (1 + math.dist(rooms[a].centre, rooms[b].centre)) ** 2
        weighted.append((2 * weight * (blame[a] + blame[b]), Edit("swap", storey, a, b)))
        for guest, host in ((a, b), (b, a)):
            weighted += [
                (weight * blame[guest], Edit("move", storey, guest, host, side)) for side in range(4)
            ]
    for storey, tree in enumerate(trial.layout.forest):
        for node in trees.subtrees(tree):
            if isinstance(node, Cut):
                members = trees.leaves(node)
                weight = max(blame[index] for index in members) / len(members) ** 2
                weighted += [(weight / 4, Edit("flip", storey, node, node, side)) for side in (0, 1)]
                weighted += [(weight / 4, edit) for edit in _part_edits(storey, node)]
    weighted.sort(key=lambda pair: rng.expovariate(pair[0]))
    return map(partial(_apply, trial.layout), (edit for _, edit in weighted))


def nearing_edits(trial: Trial) -> Iterator[Layout]:
    """Swaps within a dwelling, or of whole dwellings, that would bring both parts nearer to their targets."""
    target, rooms = trial.layout.target, trial.rooms
    centres = np.array([room.centre for room in rooms])
    areas, pull = target.areas, target.pull.tolist()
    errands = (target.centres - centres).tolist()
    counts = Counter(room.dwelling for room in rooms)

    def parts(tree: Tree) -> Iterator[_Part]:
        for node in trees.subtrees(tree):
            members = trees.leaves(node)
            owner = rooms[members[0]].dwelling
            if all(rooms[n].dwelling == owner for n in members):
                whole, area = len(members) == counts[owner], sum(areas[n] for n in members)
                yield _Part(node, set(members), owner, whole, area, centres[members].mean(axis=0).tolist())

    def saved(part: _Part, place: _Part) -> float:
        shift = place.centre[0] - part.centre[0], place.centre[1] - part.centre[1]
        return sum(pull[n] * (math.hypot(*errands[n]) - math.dist(errands[n], shift)) for n in part.members)

    gains = []
    for storey, tree in enumerate(trial.layout.forest):
        for a, b in combinations(parts(tree), 2):
            if (a.owner == b.owner or (a.whole and b.whole)) and a.members.isdisjoint(b.members):
                likeness = min(a.area, b.area) / max(a.area, b.area)
                gains.append((likeness * (saved(a, b) + saved(b, a)), Edit("swap", storey, a.tree, b.tree)))
    gains.sort(key=lambda pair: -pair[0])
    return (_apply(trial.layout, edit) for gain, edit in gains if gain > WORTH_A_TRY)


def _part_edits(storey: int, node: Cut) -> Iterator[Edit]:
    """Each part of a cut trades places with the next, or moves to lie across it."""
    for a, b in zip(node.parts, node.parts[1:], strict=False):
        if isinstance(a, Cut) or isinstance(b, Cut):
            yield Edit("swap", storey, a, b)
            for side in (1 - node.axis, 3 - node.axis):
                yield Edit("move", storey, a, b, side)


def _apply(layout: Layout, edit: Edit) -> Layout:
    tree, subject, other = layout.forest[edit.storey], edit.subject, edit.other
    if edit.kind == "swap":
        tree = trees.replace(tree, {subject: other, other: subject})
    elif edit.kind == "flip" and isinstance(subject, Cut):
        turned = trees.join(1 - subject.axis, subject.parts[::-1] if edit.side else subject.parts)
        tree = trees.replace(tree, {subject: turned})
    else:
        # Stand-ins keep the two subtrees whole while the cuts around them merge.
        tree = trees.without(trees.replace(tree, {subject: -1, other: -2}), -1)
        tree = trees.replace(tree, {-2: trees.beside(other, subject, edit.side)})
    return replace(
        layout,
        forest=(*layout.forest[: edit.storey], tree, *layout.forest[edit.storey + 1 :]),
        edits=layout.edits + 1,
        moved=layout.moved.union(trees.leaves(subject), trees.leaves(other) if edit.kind == "swap" else ()),
    )
