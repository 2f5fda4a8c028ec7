"""Spends the budget: first on the proposal as drawn, then on small edits, last on regrouping its rooms."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from validate_layout.extras.plans.model import Brief, Room
from validate_layout.extras.plans.repair.complete import complete
from validate_layout.extras.plans.repair.moves import mending_edits, nearing_edits
from validate_layout.extras.plans.repair.project import project
from validate_layout.extras.plans.repair.regroup import regroupings
from validate_layout.extras.plans.repair.storeys import balanced, on_home_storeys, reunited
from validate_layout.extras.plans.repair.target import aim_at, reads_as_a_plan
from validate_layout.extras.plans.repair.tree import Forest, changed_cuts
from validate_layout.extras.plans.repair.trial import Evaluator, Layout, OutOfBudget, Trial

FIRST_ROUNDS, EDIT_ROUNDS, POLISH_ROUNDS = 8, 3, 2  # how often one forest's doors are chosen and solved
AS_DRAWN_SHARE = 0.3  # of the budget goes to the proposal's own arrangement before regrouping is tried
PATIENCE = 25  # edits without progress before another start gets its turn
NEARING = 40  # evaluations spent on bringing a working plan nearer
CLOSE_ENOUGH = 0.5  # m: a plan this near to the proposal is not worth rearranging


def search(brief: Brief, proposal: Sequence[Room], rewire: bool, budget: int) -> tuple[Trial, int]:
    """The best plan found, and the evaluations used."""
    evaluator = Evaluator(budget)
    with suppress(OutOfBudget):
        rooms = complete(brief, proposal)
        target = aim_at(brief, proposal, rooms, compact=not reads_as_a_plan(proposal))
        first = evaluator.settle(Layout(target, project(rooms, brief.storeys)), FIRST_ROUNDS)
        if rewire:
            _Rewiring(evaluator, proposal, first).run()
        if evaluator.best and not evaluator.best.fault:
            evaluator.polish(evaluator.best, POLISH_ROUNDS)
    assert evaluator.best  # the budget is checked after an evaluation
    return evaluator.best, evaluator.used


class _Rewiring:
    def __init__(self, evaluator: Evaluator, proposal: Sequence[Room], first: Trial) -> None:
        self._evaluator, self._proposal, self._first = evaluator, proposal, first
        self._brief = first.layout.target.brief
        self._rng = random.Random(0)
        self._seen: set[tuple[bool, Forest]] = set()

    def run(self) -> None:
        first, evaluator = self._first, self._evaluator

        trials = [first]
        if not first.layout.target.compact:
            trials = [self._mend(self._as_drawn(), until=int(AS_DRAWN_SHARE * evaluator.budget))]
            if trials[0].rank < (0, CLOSE_ENOUGH):
                return
        trials += (evaluator.settle(layout, EDIT_ROUNDS) for layout in self._regrouped())

        trials.sort(key=lambda trial: trial.rank)
        while trials[0].fault:
            used = evaluator.used
            for index, trial in enumerate(trials):
                trials[index] = self._mend(trial, until=evaluator.budget)
                if not trials[index].fault:
                    break
            if evaluator.used == used:
                return
            trials.sort(key=lambda trial: trial.rank)
        self._bring_nearer(trials[0])

    def _as_drawn(self) -> Trial:
        drawn = self._first.layout.target.rooms
        rooms = reunited(self._brief, drawn)
        if not (strays := sum(a != b for a, b in zip(rooms, drawn, strict=True))):
            return self._first
        target = aim_at(self._brief, self._proposal, rooms, compact=False)
        layout = Layout(target, project(rooms, self._brief.storeys), strays)
        return min(self._first, self._evaluator.settle(layout, FIRST_ROUNDS), key=lambda trial: trial.rank)

    def _regrouped(self) -> Iterator[Layout]:
        drawn = self._first.layout
        rooms = on_home_storeys(self._brief, drawn.target.rooms)
        relieved = balanced(self._brief, rooms)
        for housed in [rooms] if relieved == rooms else [rooms, relieved]:
            for target, forest in regroupings(aim_at(self._brief, self._proposal, housed, compact=True)):
                yield Layout(target, forest, changed_cuts(drawn.forest, forest))

    def _mend(self, trial: Trial, until: int) -> Trial:
        while trial.fault and (better := self._improve(trial, mending_edits(trial, self._rng), until)):
            trial = better
        return trial

    def _bring_nearer(self, trial: Trial) -> None:
        until = self._evaluator.used + NEARING
        while better := (
            self._improve(trial, nearing_edits(trial), until)
            or self._improve(trial, mending_edits(trial, self._rng), until)
        ):
            trial = better

    def _improve(self, trial: Trial, edits: Iterator[Layout], until: int) -> Trial | None:
        unseen = (layout for layout in edits if (layout.target.compact, layout.forest) not in self._seen)
        for layout in islice(unseen, PATIENCE):
            if self._evaluator.used >= until:
                break
            self._seen.add((layout.target.compact, layout.forest))
            if (edited := self._evaluator.settle(layout, EDIT_ROUNDS, trial)).rank < trial.rank:
                return edited
        return None
