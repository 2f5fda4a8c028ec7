import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from evals.rooms.cases import FAITHFUL, FAULTS, make_case
from evals.rooms.draw import Room, draw
from evals.rooms.estimator import estimated_depth
from evals.rooms.scene import Camera, Opening, Shell
from evals.rooms.style import random_style

SMALL = (120, 80)
WINDOW = Opening("window", "back", (1.5, 2.5), (1.0, 2.0), panes=(1, 1))
HEAD_ON = Camera((2, 1.5, 0), yaw=0, pitch=0, roll=0, focal=0.6, aspect=1.5)
BARE = Room(Shell(0, 4, 5, 3, (WINDOW,)), [], random_style(np.random.default_rng(0)), HEAD_ON)


def test_depth_and_boxes_follow_the_pinhole_camera():
    shot = draw(BARE, (300, 200))
    assert shot.depth[100, 110] == pytest.approx(5)
    assert shot.depth[-1, 150] == pytest.approx(1.5 * 180 / 99.5, rel=0.01)
    assert HEAD_ON.box(BARE.shell.outline(WINDOW)) == (0.44, 0.41, 0.56, 0.59)
    rows, columns = np.nonzero(shot.glass)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx((134, 84, 165, 115), abs=2)


def test_glass_is_estimated_as_wall_or_as_far():
    shot = draw(BARE, (300, 200))
    as_wall, as_far = (
        estimated_depth(shot, np.random.default_rng(1), glass=g).astype(int) for g in ("wall", "far")
    )
    assert as_wall[100, 110] - as_wall[100, 150] < 15 < as_far[100, 110] - as_far[100, 150]


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_changes_the_depth_inside_its_box(kind):
    case = make_case(0, kind, SMALL)
    x0, y0, x1, y1 = (np.array(case.changes[0].box) * (SMALL * 2)).astype(int)
    assert case.shell == "changed"
    assert (abs(case.reference.depth - case.render.depth)[y0:y1, x0:x1] > 0.03).mean() > 0.15


@pytest.mark.parametrize("kind", FAITHFUL)
def test_a_faithful_case_is_another_picture_with_no_change(kind):
    case = make_case(0, kind, SMALL)
    assert (case.shell, case.changes) == ("kept", ())
    assert not np.array_equal(case.reference.pixels, case.render.pixels)


def test_a_seed_gives_the_same_rooms_at_any_size():
    one, again, larger = (make_case(3, "window_moved", size) for size in (SMALL, SMALL, (240, 160)))
    assert np.array_equal(one.render.pixels, again.render.pixels)
    assert one.changes == larger.changes


def test_the_command_writes_pairs_with_their_depth(tmp_path):
    words = [tmp_path, "--seeds", "0:1", "--kinds", "restyled", "door_added", "--size", "120x80"]
    subprocess.run(
        [sys.executable, "-m", "evals.rooms.generate", *words], cwd=Path(__file__).parents[2], check=True
    )
    lines = [json.loads(line) for line in (tmp_path / "manifest-depth.jsonl").read_text().splitlines()]
    assert [line["shell"] for line in lines] == ["kept", "changed"]
    for key in ("reference", "render", "reference_depth", "render_depth"):
        with Image.open(tmp_path / lines[1][key]) as picture:
            assert picture.size == SMALL
