import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.plans.briefs import make_brief
from evals.plans.proposals import GENERATORS, heuristic_parti, random_sketch
from tests.plans.samples import (
    COTTAGE,
    FLATS,
    changed,
    cottage,
    flat,
    flats,
    mirrored,
    pinwheel,
    shifted,
    without,
)
from validate_layout.extras.plans.check import check, penalty
from validate_layout.extras.plans.distance import distance
from validate_layout.extras.plans.model import ROOM_TYPES, Brief, Dwelling, Room
from validate_layout.extras.plans.repair import quadratic, run, trial, walls
from validate_layout.extras.plans.repair.run import BUDGET, MODES, repair

briefs = st.integers(100, 400).map(make_brief)
cases = st.tuples(briefs, st.sampled_from(list(GENERATORS.values()))).map(lambda c: (c[0], c[1](c[0], 0)))
modes = st.sampled_from(MODES)
any_rooms = st.lists(
    st.tuples(
        st.sampled_from("AB"),
        st.sampled_from(list(ROOM_TYPES)),
        st.integers(-1, 2),
        *[st.floats(-30, 30) | st.floats(-1e4, 1e4)] * 2,
        *[st.floats(0.001, 9) | st.floats(0.001, 1e4)] * 2,
    ),
    max_size=10,
).map(lambda rows: [Room(f"r{n}", None if r[1] == "common" else r[0], *r[1:]) for n, r in enumerate(rows)])


def repaired(brief, proposal, mode="full"):
    result = repair(brief, proposal, mode)
    assert check(brief, result.rooms) == result.violations == []
    return result


@settings(max_examples=12)
@given(cases)
def test_full_repair_makes_generated_proposals_feasible(case):
    result = repaired(*case)
    assert [room[:3] for room in result.rooms[: len(case[1])]] == [room[:3] for room in case[1]]


@given(any_rooms, modes)
def test_any_rectangles_get_the_checkers_verdict_and_no_worse_plan(proposal, mode):
    result = repair(FLATS, proposal, mode)
    assert result.violations == check(FLATS, result.rooms)
    assert penalty(result.violations) <= penalty(check(FLATS, proposal))
    assert result.evaluations <= BUDGET
    assert len({room.id for room in result.rooms}) == len(result.rooms)


@settings(max_examples=6)
@given(cases, modes)
def test_the_same_rooms_in_any_order_give_the_same_plan(case, mode):
    brief, proposal = case
    assert sorted(repair(brief, proposal, mode).rooms) == sorted(repair(brief, proposal[::-1], mode).rooms)


@settings(max_examples=8)
@given(cases, modes)
def test_a_mirrored_proposal_gives_the_mirrored_plan(case, mode):
    brief, proposal = case
    other = repair(brief, mirrored(brief, proposal), mode).rooms
    assert distance(repair(brief, proposal, mode).rooms, mirrored(brief, other)).displacement < 0.01


@pytest.mark.parametrize("generate", [heuristic_parti, random_sketch])
def test_a_repair_is_nearer_to_its_own_proposal_than_to_another(generate):
    brief = make_brief(101)
    proposals = [generate(brief, seed) for seed in range(3)]
    for own, proposal in enumerate(proposals):
        rooms = repaired(brief, proposal).rooms
        assert np.argmin([distance(other, rooms).displacement for other in proposals]) == own


@pytest.mark.parametrize("mode", MODES)
def test_a_feasible_plan_comes_back_unmoved_even_if_no_tree_describes_it(mode):
    plan = shifted(pinwheel(), x=1 / 3)
    assert repair(COTTAGE, plan, mode) == run.Repair(plan, [], 1, 0)


@pytest.mark.parametrize(
    ("proposal", "most"),
    [
        (changed(flats(), "A-living", x=5.7), 0.05),
        (changed(flats(), "B-bath", depth=1), 0.05),
        (changed(flats(), "hall1", x=1.5), 0.1),
        (without(flats(), "A-living"), 0.01),
        (without(flats(), "B-entry"), 0.01),
        (without(flats(), "hall1"), 0.01),
    ],
)
def test_light_repair_of_one_fault_restores_the_plan(proposal, most):
    result = repaired(FLATS, proposal, "light")
    assert result.topological_edits == 0
    assert distance(proposal, result.rooms).displacement <= most
    assert distance(flats(), result.rooms).displacement <= 0.2


def test_a_plan_over_the_setback_line_moves_less_than_pushing_it_back_would():
    proposal = shifted(flats(), y=-1)
    assert distance(proposal, repaired(FLATS, proposal, "light").rooms).displacement < 1


def test_a_faulty_pinwheel_becomes_a_slicing_plan_nearby():
    proposal = changed(pinwheel(), "A-living", x=7.8)
    assert distance(proposal, repaired(COTTAGE, proposal).rooms).displacement < 0.5


def test_steps_and_the_gap_between_two_houses_survive():
    brief = Brief("pair", 14, 28, 1, (Dwelling("A", 1), Dwelling("B", 1)))
    plan = changed(flat("A"), "A-living", width=6) + shifted(flat("B"), x=-2, y=12)
    result = repaired(brief, changed(plan, "B-bath", depth=2.2))
    assert max(math.dist(a.centre, b.centre) for a, b in zip(plan, result.rooms, strict=True)) < 0.1


def test_light_repair_meets_the_open_space_limit_with_storeys_of_different_shapes():
    plan = changed(changed(flats(), "A-living", width=6), "B-main_bedroom", depth=6)
    plan = changed(changed(plan, "B-living", width=5), "A-kitchen", depth=5)
    for footprint in (70, 60, 52):
        repaired(replace(FLATS, min_open_space=1 - footprint / 280), plan, "light")


def test_only_full_repair_rewires_or_changes_a_storey():
    proposal = changed(flats(), "A-kitchen", storey=1)
    light = repair(FLATS, proposal, "light")
    assert [room.storey for room in light.rooms] == [room.storey for room in proposal]
    assert light.topological_edits == 0
    assert "unreachable_room" in {violation.category for violation in light.violations}
    full = repaired(FLATS, proposal)
    assert full.topological_edits == 1
    assert distance(proposal, full.rooms).displacement < 0.05


def test_a_crowded_storey_gives_up_a_dwelling():
    brief = replace(FLATS, min_open_space=0.79)
    result = repaired(brief, [room._replace(storey=0) if room.dwelling else room for room in flats()])
    assert {room.storey for room in result.rooms if room.type == "entry"} == {0, 1}


@pytest.mark.parametrize(
    "brief",
    [
        FLATS,
        replace(FLATS, storeys=3),
        Brief("terrace", 7, 30, 1, FLATS.dwellings, front=0, side=0, rear=0),
        Brief("tight", 14, 20, 2, FLATS.dwellings, min_open_space=1 - 46 / 280),
    ],
    ids=lambda brief: brief.id,
)
def test_an_empty_proposal_gets_a_plan(brief):
    assert len(repaired(brief, []).rooms) >= 10


def test_an_upper_storey_does_not_cover_the_only_street_door():
    proposal = changed(shifted(flats(), y=1), "B-bath", depth=1)
    proposal = changed(changed(proposal, "hall1", x=1.5, width=2.5, y=3, depth=8.5), "B-entry", y=3, depth=3)
    rooms = {room.id: room.box for room in repaired(FLATS, proposal).rooms}
    assert any(abs(rooms["hall0"][side] - rooms["hall1"][side]) < 0.002 for side in (0, 1, 3))


def test_every_check_and_solve_is_counted_and_a_hopeless_plan_is_infeasible(monkeypatch):
    calls = {"check": 0, "minimise": 0}

    def counted(function):
        def call(*args):
            calls[function.__name__] += 1
            return function(*args)

        return call

    for module in (run, trial):
        monkeypatch.setattr(module, "check", counted(check))
    monkeypatch.setattr(walls, "minimise", counted(quadratic.minimise))
    result = repair(replace(FLATS, min_open_space=1 - 40 / 280), flats())
    assert calls["minimise"] < calls["check"] == result.evaluations == BUDGET
    assert [violation.category for violation in result.violations] == ["open_space_failure"]


def test_a_solver_that_stalls_gives_a_verdict(monkeypatch):
    def stall(*args, **options):
        raise RuntimeError("Maximum number of iterations reached.")

    monkeypatch.setattr(quadratic, "nnls", stall)
    result = repair(COTTAGE, changed(cottage(), "A-living", width=1), "light")
    assert result.violations == check(COTTAGE, result.rooms) != []


def test_the_quadratic_programme_by_hand():
    rows, least = np.array([[1.0, 1], [1, -1], [0, 1]]), np.array([4.0, -9, 3])
    x, forces = quadratic.minimise(np.eye(2), np.zeros(2), rows, least, np.full(3, 1e-9))
    assert (*x, *forces) == pytest.approx((1, 3, 1, 0, 2), abs=1e-6)
