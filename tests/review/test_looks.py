"""Packets and their answers, from the command line."""

import io
import json
import math
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.review import studio
from validate_layout.look.answer import unblinded
from validate_layout.look.views import size_for
from validate_layout.model.packet_key import Key


@pytest.fixture
def packet(command, result_path):
    return command("review", "packet", result_path, "--json").result


def entries(project):
    return (project / "notes.md").read_text("utf-8").split("### Layout Validation")[1:]


def record(command, packet, /, *words, **changes):
    return command("review", "record", packet["result"], studio.answered(packet, **changes), "--json", *words)


def test_a_packet_lies_in_the_project_and_gives_nothing_away(packet, project):
    folder = Path(packet["folder"])
    assert folder.is_relative_to(project)
    assert sorted(path.name for path in folder.iterdir()) == ["A.png", "B.png", "prompt.md"]
    prompt = Path(packet["prompt"]).read_text("utf-8")
    assert not [
        word
        for word in ("FAIL", "Smith", "loft", "lounge", "render", "reference", "photo", "$")
        if word in prompt
    ]
    pictures = [Image.open(path) for path in folder.glob("*.png")]
    assert len({picture.size for picture in pictures}) == 1 and not any(p.getexif() for p in pictures)


@pytest.mark.parametrize("aspect", [1, 1.5, 0.56, 4, 1 / 40])
def test_two_pictures_of_any_shape_cost_at_most_2400_tokens(aspect):
    width, height = size_for(aspect)
    assert 2 * math.ceil(width / 28) * math.ceil(height / 28) <= 2400
    assert width / height == pytest.approx(aspect, rel=0.02) and max(width, height) > 900


def test_a_squashed_render_is_lined_up_and_an_agreed_change_is_still_shown(command, project, result_path):
    studio.copy_sample("restyled", project / "renders/loft.png", (320, 320))
    command("--project", project, "loft", "--no-images", "--ignore", "0,0.1,0.25,0.7")
    folder = Path(command("review", "packet", result_path, "--json").result["folder"])
    first, second = (np.asarray(Image.open(folder / f"{label}.png")) for label in "AB")
    assert first.shape == second.shape
    for pixels in (first, second):
        assert np.median(abs(pixels[150:550, 60:300] - 128.0)) > 5


def test_a_look_is_unblinded_drawn_noted_and_cleared_away(command, packet, project):
    picture = project / "renders/diff_loft_findings.png"
    before, seen = picture.read_bytes(), studio.window_only_in(studio.photo_label(packet))
    run = record(command, packet, **seen)
    result = run.result
    assert (run.status, result["looked"], result["review"]["by"], result["review"]["blind"]) == (
        1,
        True,
        "agent",
        True,
    )
    (finding,) = result["findings"]
    assert (finding["element"], finding["change"], finding["source"]) == ("window", "removed", "seen")
    assert finding["text"] == "The window on the left wall is gone."
    assert finding["box"] == pytest.approx([0, 0.15, 0.22, 0.66], abs=0.01)
    assert result["review"]["reason"] == "Only the photo has the window."
    assert (result["elements"][0]["state"], result["elements"][0]["render_box"]) == (
        "only in reference",
        None,
    )
    assert "Keep the window on the left wall" in result["prompt_hint"]
    assert finding["text"] in entries(project)[-1] and picture.read_bytes() != before
    assert not Path(packet["folder"]).exists() and not list(project.rglob("*.key-*"))

    Path("again.json").write_text(json.dumps({"packet": Path(packet["folder"]).name, "changes": [], **seen}))
    assert command("review", "record", packet["result"], "again.json", "--json").result == result
    assert "| FAIL after review | Distorted |" in command("--project", project, "renders", "--no-images").out
    assert len(entries(project)) == 3


def test_a_room_keeps_the_names_of_its_first_look_and_they_can_be_ignored(command, packet, project, verdicts):
    record(command, packet, **studio.window_only_in(studio.photo_label(packet)))
    other = command("review", "packet", "--project", project, "--json").result
    window = {
        "kind": "window",
        "name": "Big side window",
        "state": "both",
        "A": studio.WINDOW,
        "B": studio.WINDOW,
    }
    assert (
        record(command, other, elements=[window, *studio.THE_REST]).result["elements"][0]["name"]
        == "window on the left wall"
    )
    assert (
        "door on the back wall; window on the back wall; window on the left wall"
        in command("--project", project, "--ignore", "skylight").err
    )
    assert verdicts("--project", project, "--ignore", "the window on the left wall")["loft"] == "PASS"
    assert verdicts("--project", project, "--forget-ignore")["loft"] == "FAIL"


def test_a_project_is_looked_at_with_one_task_a_room_and_one_reply(command, project, monkeypatch):
    for name, path in (("room", "references/study.jpg"), ("restyled", "renders/study/v1.png")):
        ImageOps.flip(Image.open(studio.copy_sample(name, project / path))).save(project / path)
    command("--project", project, "--no-images", "--jobs", 1)
    told = command("review", "packet", "--project", project).out
    packets = command("review", "packet", "--project", project, "--json").results
    assert told.count("Task ") == 2 and len(packets) == 3 and all(each["folder"] in told for each in packets)

    good, bad = (studio.answer_to(Path(each["prompt"]).read_text("utf-8")) for each in packets[:2])
    reply = f"Here they are:\n```json\n{json.dumps([{**bad, 'shell': 'maybe'}, good])}\n```"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(reply.encode())))
    run = command("review", "record", "--project", project, "-", "--not-blind")
    assert (run.status, run.out[:4], bad["packet"] in run.err, "still waiting" in run.err) == (
        2,
        "PASS",
        True,
        True,
    )
    assert "the agent itself (not blind)" in entries(project)[-1]

    left = command("review", "packet", "--project", project, "--json").results
    assert left == packets[1:]
    for each in left:
        studio.answered(each, shell="unsure")
    assert command("review", "record", "--project", project).status == 3
    run = command("review", "decide", "--project", project, "fail", "--reason", "No.", "--json")
    assert [result["label"] for result in run.results] == ["loft", "study/v1"]
    assert command("review", "packet", "--project", project).out == ""


def test_a_listing_needs_a_look_and_the_same_look_serves_it(command, project, verdicts):
    (project / "validate-layout.json").write_text('{"profile": "Listing"}')
    assert verdicts("--project", project)["japandi"] == "REVIEW"
    packet = command("review", "packet", "--project", project, "japandi", "--json").result
    assert record(command, packet, changes=[{"aspect": "View", "what": "a street, then the sea"}]).status == 1
    assert verdicts("--project", project, "--profile", "redesign")["japandi"] == "PASS"
    assert (
        verdicts("--project", project, "--profile", "redesign", "--keep", "floors, view")["japandi"] == "FAIL"
    )
    assert "- Must be kept: the shell, floor, view" in "".join(entries(project))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"shell": "same, different or unsure"}, "shell"),
        ({"reason": "..."}, "reason"),
        ({"elements": "all alike"}, "elements"),
        ({"elements": [{"kind": "door", "name": "door", "state": "odd"}]}, "elements[0].state"),
        (
            {"elements": [{"kind": "door", "name": "door", "state": "both", "A": [1, 2, 3, 4]}]},
            "elements[0].A",
        ),
        (
            {"changes": [{"aspect": "floor", "what": "oak", "box": dict(studio.WINDOW, right=640)}]},
            "0 to 100",
        ),
        ({"packet": "0000"}, "not made from"),
    ],
)
def test_a_malformed_answer_names_its_field_and_keeps_the_packet(command, project, changes, cause):
    packet = command("review", "packet", "--project", project, "japandi", "--json").result
    run = record(command, packet, **changes)
    assert (run.status, run.err.count("\n"), "answer.json" in run.err, cause in run.err) == (2, 1, True, True)
    assert record(command, packet, shell=" Same.").status == 0


def test_the_user_has_the_last_word_and_the_notes_end_with_it(command, packet, project):
    for verdict, status in (("PASS", 0), ("FAIL", 1), ("PASS", 0)):
        assert (
            command("review", "decide", packet["result"], verdict, "--reason", "As | agreed").status == status
        )
        assert f"| Overall | {verdict} |" in entries(project)[-1]
    run = record(command, packet, **studio.window_only_in(studio.photo_label(packet)))
    assert run.status == 0 and "the user's decision stands" in run.err


def test_a_look_at_a_changed_render_is_refused_even_after_a_new_measurement(command, packet, project):
    studio.copy_sample("restyled", project / "renders/loft.png")
    for words in (["packet", packet["result"]], ["decide", packet["result"], "pass", "--reason", "Fine"]):
        assert "loft.png: has changed" in command("review", *words).err
    command("--project", project, "loft", "--no-images")
    assert "loft.png: has changed" in record(command, packet).err


@pytest.mark.parametrize("text", ["[]", '{"kind": "plan"}', '{"overall": "PASS"}', '{"overall": "ERROR"}'])
def test_a_file_that_is_no_result_is_named(command, text):
    Path("odd.json").write_text(text)
    run = command("review", "packet", "odd.json")
    assert (run.status, run.err.count("\n"), "odd.json" in run.err) == (2, 1, True)


def test_labels_become_names_and_the_article_stays():
    key = Key(id="k", roles={"A": "render", "B": "reference"}, hashes=("", ""), frames={})
    said = unblinded("A door is in A, not picture B. A has one.", key)
    assert said == "A door is in the render, not the photo. The render has one."
