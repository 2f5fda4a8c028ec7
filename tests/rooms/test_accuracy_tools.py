import json
import subprocess
import sys

import numpy as np
import pytest

from evals.rooms.labelled import is_on, read_labelled
from evals.rooms.scores import Judged, table
from evals.rooms.wall_up import walled_up
from tests.paths import REPOSITORY, SAMPLES
from validate_layout.common.errors import InputError


@pytest.mark.parametrize(
    ("finding", "on"),
    [
        ((0.2, 0.2, 0.7, 0.7), True),
        ((0.2, 0.2, 0.35, 0.35), True),
        ((0.2, 0.2, 0.25, 0.25), False),
        ((0, 0, 1, 1), False),
    ],
)
def test_a_finding_is_on_a_change(finding, on):
    assert is_on(finding, (0.2, 0.2, 0.6, 0.6)) == on


def test_the_table_counts_by_label():
    rows = Judged(
        np.array([True, True, False, False]),
        np.array([0.1, 0.85, 0.5, 0.9]),
        np.array(["FAIL", "PASS", "REVIEW", "PASS"]),
        np.array([1, 0, np.nan, np.nan]),
    )
    cells = [line.split("|")[2].split()[0] for line in table({"ours": rows}, list("abab")).splitlines()[2:]]
    assert cells == ["0.75", "50%", "0%", "50%", "25%", "50%"]


def test_a_line_without_a_label_is_named(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('\n{"reference": "a", "render": "b"}\n')
    with pytest.raises(InputError, match="pairs.jsonl: line 2"):
        read_labelled(tmp_path / "pairs.jsonl")


def test_walling_up_leaves_wall():
    picture = np.full((200, 300, 3), 150, np.uint8)
    picture[60:120, 100:180] = 255
    corners = np.array([[0.3, 0.25], [0.65, 0.25], [0.65, 0.65], [0.3, 0.65]])
    assert np.abs(walled_up(picture, corners).astype(int) - 150).max() < 8


def test_the_benchmark_prints_its_table_and_draws_the_mistakes(tmp_path):
    labels = [("restyled", "kept"), ("window_gone", "changed"), ("room", "changed"), ("room", "unsure")]
    rows = [
        {"reference": str(SAMPLES / "room.jpg"), "render": str(SAMPLES / f"{name}.jpg"), "shell": shell}
        for name, shell in labels
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = [
        sys.executable,
        "-m",
        "evals.rooms.accuracy",
        tmp_path / "pairs.jsonl",
        "--sheet",
        tmp_path / "wrong.png",
    ]
    printed = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=True).stdout
    assert "3 pairs, 2 changed" in printed and "| changed rooms that PASS | 50%" in printed
    assert "1 wrong verdicts" in printed and (tmp_path / "wrong.png").exists()
