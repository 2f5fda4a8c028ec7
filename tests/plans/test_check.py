import ast
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tests.plans.samples import COTTAGE, FLATS, changed, cottage, flats, pinwheel, shifted, without
from validate_layout.extras import plans
from validate_layout.extras.plans.check import check, penalty
from validate_layout.extras.plans.distance import distance
from validate_layout.extras.plans.geometry import covered_area
from validate_layout.extras.plans.ground import OpenGround
from validate_layout.extras.plans.model import Dwelling, Room
from validate_layout.extras.plans.scores import scores


def found(brief, rooms):
    return {(violation.category, *violation.rooms) for violation in check(brief, rooms)}


def test_sound_plans_have_no_violations():
    assert check(COTTAGE, cottage()) == check(COTTAGE, pinwheel()) == check(FLATS, flats()) == []


def test_the_checker_imports_nothing_of_the_repair():
    for name in ("check", "access", "ground", "geometry", "model"):
        tree = ast.parse((Path(plans.__file__).parent / f"{name}.py").read_text(encoding="utf-8"))
        assert not any("repair" in node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))


@pytest.mark.parametrize(
    ("name", "fields", "category", "amount", "points"),
    [
        ("A-main_bedroom", {"depth": 2.8}, "insufficient_area", 0.8, 1 + 0.8 / 12),
        ("A-kitchen", {"x": 4.5, "width": 1.5, "depth": 4}, "bad_proportion", 0.3, 1 + 0.3 / 1.8),
        ("A-kitchen", {"depth": 8}, "bad_proportion", 0.5, 1 + 0.5 / 3.5),
        ("A-entry", {"y": 2.5, "depth": 2.5}, "outside_lot", 0.5, 1),
        ("A-living", {"width": 7}, "outside_lot", 0.2, 1),
        ("A-bath", {"depth": 2.25}, "overlap", 0.49, 50),
    ],
)
def test_one_fault_has_its_room_amount_and_penalty(name, fields, category, amount, points):
    (violation,) = violations = check(COTTAGE, changed(cottage(), name, **fields))
    assert (violation.category, violation.rooms[0]) == (category, name)
    assert (violation.amount, penalty(violations)) == pytest.approx((amount, points))
    assert name in violation.text


@pytest.mark.parametrize(
    ("name", "field", "allowed", "refused"),
    [
        ("A-main_bedroom", "depth", 3 - 2e-7, 3 - 1e-6),  # area
        ("A-bath", "depth", 2.005, 2.0051),  # overlap
        ("A-kitchen", "x", 3.99, 3.989),  # gap
        ("A-kitchen", "y", 9.1, 9.101),  # shared wall
        ("A-living", "width", 6.8 + 5e-7, 6.8 + 2e-6),  # setback
    ],
)
def test_limits_are_exact(name, field, allowed, refused):
    assert not check(COTTAGE, changed(cottage(), name, **{field: allowed}))
    assert check(COTTAGE, changed(cottage(), name, **{field: refused}))


def test_a_near_miss_does_not_read_as_its_limit():
    (violation,) = check(COTTAGE, changed(cottage(), "A-main_bedroom", depth=2.9999))
    assert violation.text == "A-main_bedroom has 11.9996 m² and needs 12 m²."


def test_each_absent_room_is_named():
    larger = replace(FLATS, dwellings=(Dwelling("A", 3), Dwelling("B", 1)))
    missing = [v.rooms[0] for v in check(larger, without(flats(), "hall0")) if v.category == "missing_rooms"]
    assert missing == ["A-bedroom", "A-bedroom", "common-0"]
    assert found(COTTAGE, without(cottage(), "A-entry")) == {("missing_rooms", "A-entry")}


@pytest.mark.parametrize("storey", [-1, 1])
def test_a_storey_that_the_brief_lacks_is_outside_the_lot(storey):
    assert ("outside_lot", "A-bath") in found(COTTAGE, changed(cottage(), "A-bath", storey=storey))


def test_the_footprint_is_the_union_of_all_storeys():
    brief = replace(FLATS, min_open_space=0.8)  # exactly the 56 m² that is built
    assert not check(brief, flats())
    (violation,) = check(brief, changed(flats(), "B-main_bedroom", depth=3.7))
    assert (violation.category, violation.amount) == ("open_space_failure", pytest.approx(0.01))


def test_no_way_leads_through_a_bath_or_a_neighbour():
    behind_bath = changed(cottage(), "A-main_bedroom", x=6.5)
    assert found(COTTAGE, behind_bath) == {("unreachable_room", "A-kitchen")}
    two = replace(COTTAGE, dwellings=(Dwelling("A", 1), Dwelling("B", 1)))
    assert ("unreachable_room", "A-kitchen") in found(two, changed(cottage(), "A-main_bedroom", dwelling="B"))


def test_stairs_need_four_square_metres():
    assert not check(FLATS, changed(flats(), "hall0", y=8))
    assert found(FLATS, changed(flats(), "hall0", y=8.01)) == {("no_street_access", "B-entry")}


def test_a_closed_court_is_no_way_to_the_street():
    ring = [(1.2, 3, 2, 10), (10, 3, 2, 10), (3.2, 3, 6.8, 2), (3.2, 11, 6.8, 2)]
    entry = (3.2, 5, 5.2, 7)

    def doors(front_width):
        boxes = [(x, y, x + w, y + d) for x, y, w, d in (*ring[:2], (3.2, 3, front_width, 2), ring[3])]
        return OpenGround(COTTAGE, [*boxes, entry]).door_walls(entry)

    assert not doors(6.8)
    assert not doors(6.795)
    assert {wall.side for wall in doors(6)} == {2, 3}


def test_a_back_door_needs_a_way_past_the_house():
    turned = [room._replace(y=13 - room.y - room.depth) for room in shifted(cottage(), x=-4)]
    assert not check(replace(COTTAGE, width=6.5, side=0), turned)
    assert found(replace(COTTAGE, width=6, side=0), turned) == {("no_street_access", "A-entry")}


def test_a_door_may_be_on_the_street_line():
    assert not check(replace(COTTAGE, width=6, side=0, front=0), shifted(cottage(), -4, -3))


whole_boxes = st.tuples(st.integers(1, 10), st.integers(1, 14), st.integers(1, 6), st.integers(1, 6)).map(
    lambda box: (box[0] - 1, box[1], min(14, box[0] + box[2]), box[1] + box[3])
)


@settings(max_examples=100)
@given(st.lists(whole_boxes, min_size=1, max_size=14))
def test_area_and_open_ground_agree_with_a_raster(boxes):
    built = np.zeros((14, 20), bool)
    for x0, y0, x1, y1 in boxes:
        built[x0:x1, y0:y1] = True
    regions, _ = ndimage.label(~built)
    joined = np.pad(regions == regions[0, 0], 1)
    assert covered_area(boxes) == built.sum()
    ground = OpenGround(COTTAGE, boxes)
    for box in boxes:
        x0, y0, x1, y1 = np.add(box, 1)
        beside = joined[x0 - 1, y0:y1], joined[x0:x1, y0 - 1], joined[x1, y0:y1], joined[x0:x1, y1]
        lengths = [sum(wall.length for wall in ground.door_walls(box) if wall.side == n) for n in range(4)]
        assert lengths == [cells.sum() for cells in beside]


def test_distances_by_hand():
    a, b, c = (Room(name, "A", "living", 0, x, 0, 4, 4) for name, x in (("a", 0), ("b", 4.75), ("c", 20)))
    moved = distance([a, b, c], [a._replace(storey=1), b._replace(x=16), c, c._replace(id="added", x=24)])
    assert (moved.displacement, moved.iou, moved.adjacency_edit_distance) == pytest.approx((3.75, 1 / 3, 1))
    closed = distance([a, b], [a, b._replace(x=4)])
    assert (closed.iou, closed.adjacency_edit_distance) == pytest.approx(((1 + 3.25 / 4.75) / 2, 0))
    assert distance([a, b._replace(x=4.76)], [a, b._replace(x=4)]).adjacency_edit_distance == 1
    assert distance([a, b._replace(x=2)], [a, b._replace(x=4)]).adjacency_edit_distance == 0
    assert distance([], [a]).displacement is None


def test_scores_by_hand():
    assert scores(COTTAGE, cottage()) == pytest.approx(
        {
            "density": 42 / 126,
            "daylight": 1,
            "privacy": 1,
            "circulation": 38 / 42,
            "carbon": (12 * 42**0.5 + 84) / (3 * 26 + 84),
            "cost": 34 / 42,
        }
    )
    beside_hall = changed(flats(), "A-kitchen", type="bedroom")
    assert scores(FLATS, beside_hall)["privacy"] == pytest.approx((1 + 1 + 0.7) / 3)
    assert scores(COTTAGE, pinwheel())["daylight"] == 1
    assert scores(COTTAGE, changed(pinwheel(), "A-bath", type="kitchen"))["daylight"] == 0.75
