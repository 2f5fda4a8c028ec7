"""Slicing trees. A leaf is a room's index; a cut lines its parts up along one axis."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias


class Cut(NamedTuple):
    axis: int
    parts: tuple["Tree", ...]


Tree: TypeAlias = int | Cut
Forest: TypeAlias = tuple[Tree, ...]  # a tree for each storey


class Lines(NamedTuple):
    """Numbers for the cut and outline lines: four for each room's cell and for each storey, by side."""

    cells: list[tuple[int, ...]]
    outlines: list[tuple[int, ...]]
    total: int


def join(axis: int, parts: Iterable[Tree]) -> Tree:
    """Parallel cuts are merged, so that one arrangement has one tree."""
    flat: list[Tree] = []
    for part in parts:
        flat += part.parts if isinstance(part, Cut) and part.axis == axis else [part]
    return flat[0] if len(flat) == 1 else Cut(axis, tuple(flat))


def subtrees(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, Cut):
        for part in tree.parts:
            yield from subtrees(part)


def leaves(tree: Tree) -> list[int]:
    return [node for node in subtrees(tree) if isinstance(node, int)]


def replace(tree: Tree, changes: dict[Tree, Tree]) -> Tree:
    if tree in changes:
        return changes[tree]
    return tree if isinstance(tree, int) else join(tree.axis, (replace(part, changes) for part in tree.parts))


def without(tree: Tree, removed: Tree) -> Tree:
    if isinstance(tree, int):
        return tree
    return join(tree.axis, (without(part, removed) for part in tree.parts if part != removed))


def beside(host: Tree, guest: Tree, side: int) -> Tree:
    return join(side % 2, (guest, host) if side < 2 else (host, guest))


def number_lines(forest: Forest) -> Lines:
    numbers = count()
    cells: dict[int, tuple[int, ...]] = {}

    def descend(tree: Tree, cell: Sequence[int]) -> None:
        if isinstance(tree, int):
            cells[tree] = tuple(cell)
            return
        edges = [cell[tree.axis], *(next(numbers) for _ in tree.parts[1:]), cell[tree.axis + 2]]
        for part, (low, high) in zip(tree.parts, pairwise(edges), strict=True):
            descend(part, (cell[0], low, cell[2], high) if tree.axis else (low, cell[1], high, cell[3]))

    outlines = [tuple(next(numbers) for _ in range(4)) for _ in forest]
    for tree, outline in zip(forest, outlines, strict=True):
        descend(tree, outline)
    return Lines([cells[room] for room in range(len(cells))], outlines, next(numbers))


def changed_cuts(before: Forest, after: Forest) -> int:
    """How many cuts of `after` part other rooms, or run another way, than any cut of `before`."""

    def cuts(forest: Forest) -> set[tuple[int, frozenset[int], frozenset[int]]]:
        return {
            (node.axis, frozenset(leaves(low)), frozenset(leaves(high)))
            for tree in forest
            for node in subtrees(tree)
            if isinstance(node, Cut)
            for low, high in pairwise(node.parts)
        }

    return len(cuts(after) - cuts(before))
