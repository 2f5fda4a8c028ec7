import json
import signal
import subprocess
import sys
import time

from tests.fal.stand_in import KEY, box_depth, encoded
from tests.review.studio import SAMPLES, copy_sample, make_project
from validate_layout import cli


def fetch(capsys, *words):
    status = cli.run("fetch_depth", [*map(str, words), "--json"])
    out, err = capsys.readouterr()
    assert KEY not in out + err
    return status, [json.loads(line) for line in out.splitlines()], err


def test_a_projects_references_get_their_maps_once(fal, tmp_path, capsys):
    project = make_project(tmp_path)
    for calls in ("1 paid call ", "0 paid calls"):
        status, (line,), err = fetch(capsys, "--project", project)
        assert (status, line["depth"]) == (0, str(project / "references/preprocessed/lounge/depth_map.png"))
        assert calls in err


def test_a_render_follows_its_rooms_endpoint_and_leaves_nothing_among_the_renders(fal, tmp_path, capsys):
    project = make_project(tmp_path)
    (project / "references/preprocessed").mkdir()
    (project / "references/preprocessed/depth_map.png").write_bytes(encoded(box_depth()))
    _, (line,), _ = fetch(capsys, "--project", project, "japandi")
    assert line["endpoint"] == fal.submissions[0].endpoint == "fal-ai/imageutils/depth"
    assert len(list((project / "renders").iterdir())) == 2


def test_a_bad_picture_costs_only_itself(fal, tmp_path, capsys):
    room = copy_sample("room", tmp_path / "room.jpg")
    status, (bad, good), _ = fetch(
        capsys, tmp_path / "gone.jpg", room, "--out", tmp_path, "--depth-model", "zoe"
    )
    assert status == 2 and bad["id"] == "gone" and "no such file" in bad["error"]
    assert good["depth"] == str(tmp_path / "room_depth.png") and good["endpoint"].endswith("/zoe")


def test_two_pictures_of_one_name_are_refused_before_any_call(fal, tmp_path, capsys):
    rooms = [copy_sample("room", tmp_path / name) for name in ("room.jpg", "room.png")]
    status, _, err = fetch(capsys, *rooms, "--out", tmp_path / "maps")
    assert status == 2 and "same name" in err and not fal.requests


def test_without_a_key_it_says_how_to_get_one(fal, tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("FAL_KEY")
    status, (line,), _ = fetch(capsys, copy_sample("room", tmp_path / "room.jpg"))
    assert status == 2 and "FAL_KEY" in line["error"] and not fal.requests


def test_the_process_ends_although_a_connection_hangs(fal, tmp_path, script):
    fal.fault = "silent"
    room = copy_sample("room", tmp_path / "room.jpg")
    done = script("fetch_depth", room, env={"VALIDATE_LAYOUT_FAL_DEADLINE": "1"})
    assert done.returncode == 2 and "timed out" in done.stderr


def test_an_interrupt_cancels_the_job(fal):
    fal.fault = "stuck"
    command = [sys.executable, SAMPLES.parent / "scripts/fetch_depth.py", SAMPLES / "room.jpg"]
    # A test run that was started in the background ignores SIGINT, and its children would too.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        while not fal.count("GET") and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
    assert fal.count("PUT") == 1
