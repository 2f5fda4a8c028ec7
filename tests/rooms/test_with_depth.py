"""The pictures' measurement is given by hand here, so that each test shows what depth alone changes."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from msgspec import structs

from evals.rooms.draw import draw
from evals.rooms.estimator import estimated_depth
from evals.rooms.furniture import Piece, bulk
from evals.rooms.samples import OTHER_OPENINGS, PIECES, SIDE_WINDOW, sample_rooms
from evals.rooms.scene import Opening
from tests.rooms.known_rooms import opinion_of
from validate_layout.common.boxes import WHOLE_PICTURE
from validate_layout.measure.depth.values import depth_map
from validate_layout.measure.depth.with_depth import with_depth
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import study
from validate_layout.model.finding import DAMNING, DOUBTFUL, Finding
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.present.depth_picture import draw_depth
from validate_layout.verdict.measured_words import sentence

SIZE = (480, 320)
ROOM, RESTYLED, WINDOW_GONE = sample_rooms().values()
BACK_WINDOW, DOOR = OTHER_OPENINGS
DOORWAY = Opening("doorway", "back", DOOR.along, DOOR.up)
WARDROBE = Piece("wardrobe", "back", (3.5, 4.65), (0, 2.25), (0.05, 0.6))


def rebuilt(room, **shell):
    return replace(room, shell=replace(room.shell, **shell))


ROOMS = {
    "room": ROOM,
    "restyled": RESTYLED,
    "emptied": replace(RESTYLED, pieces=[]),
    "window_gone": WINDOW_GONE,
    "ceiling_raised": rebuilt(RESTYLED, height=3.3),
    "wall_moved": rebuilt(RESTYLED, back=6.5),
    "with_doorway": rebuilt(ROOM, openings=(SIDE_WINDOW, BACK_WINDOW, DOORWAY)),
    "walled_up": rebuilt(replace(RESTYLED, style=ROOM.style), openings=(SIDE_WINDOW, BACK_WINDOW)),
    "door_hidden": replace(RESTYLED, pieces=[*PIECES, WARDROBE]),
    "sofa_moved": replace(
        RESTYLED, pieces=[replace(PIECES[0], wall="right", along=(2.2, 4.4)), *PIECES[1:5]]
    ),
}
PASSED = Measurement(framing=Framing("same", 1, 1))
SEVERITIES = {"REVIEW": (DOUBTFUL + DAMNING) / 2, "FAIL": (DAMNING + 1) / 2}


@cache
def shot(name):
    return draw(ROOMS[name], SIZE)


@cache
def studied(name):
    return study(shot(name).pixels)


def estimate(name, glass="far", seed=0):
    return depth_map(estimated_depth(shot(name), np.random.default_rng(seed), glass=glass))


def with_maps(measurement, *maps, studies=None, **question):
    alignment = np.array(measurement.alignment)
    findings, _ = with_depth(list(measurement.findings), *maps, homography=alignment, studies=studies)
    return opinion_of(structs.replace(measurement, findings=tuple(findings)), **question)


def weigh(reference, render, measurement=PASSED, *, glass=("far", "far"), **options):
    maps = estimate(reference, glass[0]), estimate(render, glass[1], seed=1)
    return with_maps(measurement, *maps, studies=(studied(reference), studied(render)), **options)


def box_of(opening):
    return ROOM.camera.box(ROOM.shell.outline(opening))


def doubting(kind, box, verdict="REVIEW"):
    return measured(Finding(kind, box, SEVERITIES[verdict], "Seen in the pictures."))


def measured(*findings):
    return structs.replace(PASSED, findings=findings)


@pytest.mark.parametrize("render", ["restyled", "emptied", "door_hidden", "sofa_moved"])
@pytest.mark.parametrize("glass", [("far", "far"), ("far", "wall"), ("wall", "far")])
def test_a_kept_shell_passes_however_glass_is_read(render, glass):
    assert weigh("room", render, glass=glass).verdict == "PASS"


@pytest.mark.parametrize(
    ("reference", "render", "kind", "opening"),
    [
        ("room", "window_gone", "opening_closed", SIDE_WINDOW),
        ("window_gone", "room", "opening_appeared", SIDE_WINDOW),
        ("with_doorway", "walled_up", "opening_closed", DOORWAY),
    ],
)
def test_depth_fails_a_changed_opening_that_lines_passed(reference, render, kind, opening):
    result = weigh(reference, render)
    assert (result.verdict, result.findings[0].kind) == ("FAIL", kind)
    assert result.findings[0].box == pytest.approx(box_of(opening), abs=0.05)
    assert result.score < 1


@pytest.mark.parametrize(("render", "way"), [("ceiling_raised", "higher"), ("wall_moved", "lower")])
def test_depth_fails_a_moved_plane(render, way):
    result = weigh("room", render)
    assert result.verdict == "FAIL"
    assert any(finding.kind == "plane_moved" and way in sentence(finding) for finding in result.findings)


def test_a_doorway_that_keeps_its_outline_is_left_to_review():
    assert weigh("with_doorway", "restyled").verdict == "REVIEW"


@pytest.mark.parametrize("verdict", ["REVIEW", "FAIL"])
def test_a_door_behind_a_wardrobe_is_hidden_not_lost(verdict):
    lost = doubting("structure_lost", box_of(DOOR), verdict)
    maps = estimate("room"), estimate("door_hidden", seed=1)
    (finding, *_), _ = with_depth(list(lost.findings), *maps, homography=np.eye(3))
    assert (weigh("room", "door_hidden", lost).verdict, finding.kind) == ("PASS", "hidden")


@pytest.mark.parametrize("verdict", ["REVIEW", "FAIL"])
def test_glass_read_as_wall_does_not_clear_a_lost_window(verdict):
    lost = doubting("structure_lost", box_of(SIDE_WINDOW), verdict)
    assert weigh("room", "window_gone", lost, glass=("wall", "wall")).verdict in (verdict, "FAIL")


def test_moved_furniture_counts_only_when_asked():
    noted, counted = (weigh("room", "sofa_moved", keep_furniture=keep) for keep in (False, True))
    assert (noted.verdict, counted.verdict) == ("PASS", "FAIL")
    assert noted.findings[0].kind == counted.findings[0].kind == "furniture_moved"
    assert noted.findings[0].box == pytest.approx(ROOM.camera.box(bulk(PIECES[0], ROOM.shell)), abs=0.08)
    assert weigh("room", "restyled", keep_furniture=True).verdict == "PASS"


def test_an_ignored_place_is_not_judged():
    assert weigh("room", "window_gone", ignore=[(0, 0.1, 0.25, 0.7)]).verdict == "PASS"


def test_maps_are_not_compared_where_the_pictures_do_not_align():
    flipped = study(cv2.flip(shot("restyled").pixels, 1))
    result = measure_layout(studied("room"), flipped, depth=(estimate("room"), estimate("wall_moved")))
    assert [finding.kind for finding in result.findings] == ["mirrored"]


def test_the_maps_lose_a_border_along_with_their_pictures():
    framed = study(np.pad(shot("restyled").pixels, ((50, 50), (0, 0), (0, 0))))
    depth = depth_map(np.pad(shot("restyled").depth, ((50, 50), (0, 0)), "edge"))
    assert opinion_of(measure_layout(studied("room"), framed, (estimate("room"), depth))).verdict == "PASS"


@pytest.mark.parametrize("kind", ["no_match", "out_of_view", "too_little_structure", "camera_moved"])
@pytest.mark.parametrize("verdict", ["REVIEW", "FAIL"])
def test_depth_does_not_lift_a_limit(kind, verdict):
    limit = Finding(kind, WHOLE_PICTURE, SEVERITIES[verdict], "A limit.")
    hidden = Finding("structure_lost", box_of(DOOR), 1.0, "Gone.")
    assert weigh("room", "door_hidden", measured(limit, hidden)).verdict == verdict


def test_a_vague_doubt_is_settled_only_where_the_walls_agree():
    inside_out = depth_map(shot("restyled").depth, near="high")
    agreeing, disagreeing = (
        measure_layout(studied("room"), studied("restyled"), (estimate("room"), depth))
        for depth in (estimate("restyled", seed=1), inside_out)
    )
    assert agreeing.same_walls and not disagreeing.same_walls
    unsettled = structs.replace(agreeing, same_walls=False)
    assert opinion_of(agreeing).score > opinion_of(unsettled).score


def test_a_new_wardrobe_is_no_new_door():
    added = doubting("structure_added", ROOM.camera.box(bulk(WARDROBE, ROOM.shell)), "FAIL")
    assert weigh("room", "door_hidden", added).verdict == "PASS"


def test_something_plainly_gone_from_before_the_wall_may_be_a_fireplace():
    lost = doubting("structure_lost", ROOM.camera.box(bulk(WARDROBE, ROOM.shell)), "FAIL")
    assert weigh("door_hidden", "restyled", lost).verdict == "REVIEW"


@pytest.mark.parametrize("shape", ["bright_opening", "tall_outline", "upright_line"])
@pytest.mark.parametrize("kind", ["structure_lost", "structure_added"])
@pytest.mark.parametrize("verdict", ["REVIEW", "FAIL"])
def test_flat_depth_does_not_clear_a_flush_opening(shape, kind, verdict):
    finding = Finding(kind, box_of(DOOR), SEVERITIES[verdict], shape=shape)
    assert weigh("room", "restyled", measured(finding), glass=("wall", "wall")).verdict in (
        verdict,
        "FAIL",
    )


def test_a_faint_door_with_no_furniture_to_explain_it_is_looked_at():
    faint = measured(Finding("structure_lost", box_of(DOOR), 0.9 * DOUBTFUL, "Gone."))
    assert (opinion_of(faint).verdict, weigh("room", "restyled", faint).verdict) == ("PASS", "REVIEW")


def test_a_repainted_ceiling_line_is_no_moved_wall():
    box = ROOM.camera.box(
        ROOM.shell.on_wall("back", (1, 4), (ROOM.shell.height - 0.2, ROOM.shell.height), (0, 0))
    )
    line = measured(Finding("structure_moved", box, SEVERITIES["REVIEW"], shape="high_line"))
    assert weigh("room", "restyled", line).verdict == "PASS"
    assert weigh("room", "ceiling_raised", line).verdict == "FAIL"


@pytest.mark.parametrize("changed", ["wall_moved", "ceiling_raised", "left third"])
def test_a_photo_against_itself_does_not_pass_with_a_map_of_a_moved_wall(changed):
    if changed in ROOMS:
        moved = estimate(changed)
    else:
        moved = depth_map(shot("room").depth * np.where(np.arange(SIZE[0]) < SIZE[0] / 3, 1.6, 1))
    result = with_maps(PASSED, estimate("room", "wall"), moved, studies=(studied("room"),) * 2)
    assert result.verdict != "PASS"
    assert "plane_moved" in [finding.kind for finding in result.findings]


def test_maps_are_compared_under_the_pictures_alignment():
    zoomed = depth_map(shot("restyled").depth[32:288, 48:432])
    zoom = np.array([[1.25, 0, -0.125], [0, 1.25, -0.125], [0, 0, 1]])
    reframed = structs.replace(PASSED, framing=Framing("reframed", 1.25, 0.64), alignment=zoom)
    assert with_maps(reframed, estimate("room", "wall"), zoomed).verdict == "PASS"
    assert with_maps(PASSED, estimate("room", "wall"), zoomed).verdict != "PASS"


@pytest.mark.parametrize(("render", "verdict"), [("restyled", "PASS"), ("ceiling_raised", "FAIL")])
def test_the_encoding_does_not_change_the_verdict(render, verdict):
    metres = shot(render).depth
    stretched = cv2.normalize(metres, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    for values in (metres, 1 / metres, np.log(metres), stretched, 255 - stretched, metres[::3, ::2]):
        assert with_maps(PASSED, estimate("room", "wall"), depth_map(values)).verdict == verdict


def test_a_wrong_polarity_is_never_a_pass_or_a_fail():
    inside_out = depth_map(shot("restyled").depth, near="high")
    result = with_maps(PASSED, estimate("room"), inside_out)
    assert (result.verdict, result.findings[0].kind) == ("REVIEW", "depth_disagrees")
    assert with_maps(PASSED, estimate("room"), replace(inside_out, ambiguous=True)).verdict == "PASS"


def test_the_picture_colours_a_closed_opening_as_nearer():
    def orange(render, measurement=PASSED):
        picture = draw_depth(estimate("room"), estimate(render, seed=1), measurement, ()).astype(int)
        difference = picture[:, picture.shape[1] * 2 // 3 :]
        return (difference[..., 0] - difference[..., 2] > 150).mean()

    assert orange("window_gone") > 0.03 > 0.005 > orange("restyled")
    unaligned = structs.replace(PASSED, framing=Framing("unknown", 1, 0))
    assert draw_depth(estimate("room"), estimate("restyled"), unaligned, ()).shape[2] == 3


@pytest.mark.parametrize("power", [-2, -0.5, 0.5, 2])
def test_a_photo_against_itself_passes_with_another_curve_of_its_depth(power):
    maps = depth_map(shot("room").depth), depth_map(shot("room").depth ** power)
    assert with_maps(PASSED, *maps, studies=(studied("room"),) * 2).verdict == "PASS"
