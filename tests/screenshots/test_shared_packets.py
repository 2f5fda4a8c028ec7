import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from validate_layout.common.answers import parse_answer
from validate_layout.common.errors import InputError
from validate_layout.extras.shared import packets
from validate_layout.extras.shared.packets import Picture, Place

COLOURS = {"old": (200, 0, 0), "new": (0, 0, 200)}


@pytest.fixture
def pictures(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "job").mkdir()
    made = []
    for role, colour in COLOURS.items():
        image = Image.new("RGB", (90, 60), colour)
        image.save(tmp_path / f"job/{role}.png")
        made.append(Picture(role, tmp_path / f"job/{role}.png", np.asarray(image)))
    return made


def make(pictures, **options):
    return packets.make_packet(pictures[0].path.with_name("r.json"), pictures, "$packet: $files", **options)


def key_for(folder, answer):
    return packets.open_key(folder / "r.json", answer, Path("answer.json"))


def test_both_orders_occur_and_the_key_tells_which(pictures):
    orders = set()
    place = Place("control", ((0, 0, 0.5, 0.5), (2, 2, 3, 3)))
    for _ in range(30):
        made = make(pictures, places=[place])
        orders.add(made.key.roles["A"])
        sheet = Image.open(made.folder / "places-1.png")
        for label, x in (("A", 100), ("B", sheet.width - 300)):
            colour = COLOURS[made.key.roles[label]]
            assert Image.open(made.folder / f"{label}.png").getpixel((5, 5)) == colour
            assert sheet.getpixel((x, 200)) == colour
    assert orders == set(COLOURS)


def test_the_key_stays_outside_and_moves_with_the_job(pictures, tmp_path):
    made = make(pictures)
    assert sorted(path.name for path in made.folder.iterdir()) == ["A.png", "B.png", "prompt.md"]
    assert made.prompt.read_text() == f"{made.key.id}: A.png, B.png"
    shutil.move(tmp_path / "job", tmp_path / "moved")
    assert key_for(tmp_path / "moved", {}) == made.key


def test_an_answer_must_belong_to_one_packet_of_unchanged_pictures(pictures, tmp_path):
    job = tmp_path / "job"
    with pytest.raises(InputError, match="no review packet"):
        key_for(job, {})
    first, _ = make(pictures), make(pictures)
    assert key_for(job, {"packet": first.key.id}) == first.key
    with pytest.raises(InputError, match="which"):
        key_for(job, {})
    with pytest.raises(InputError, match="not made from"):
        key_for(job, {"packet": "0000"})
    pictures[1].path.write_bytes(b"another")
    with pytest.raises(InputError, match="new.png: has changed"):
        key_for(job, {"packet": first.key.id})


@pytest.mark.parametrize("wrapping", ["%s", "Sure {so} here:\n```json\n%s\n```\nDone {.", '{"draft": 1}\n%s'])
def test_an_answer_is_found_inside_a_reply(wrapping):
    answer = {"shell": "same", "places": [{"A": "a } brace"}]}
    assert parse_answer(wrapping % json.dumps(answer)) == answer


@pytest.mark.parametrize(
    "text", ["", "It is the same room.", '{"places": [{"A": "x"}], "shell": "sa', '{"a":' * 5000], ids=len
)
def test_no_answer(text):
    with pytest.raises(InputError, match="JSON"):
        parse_answer(text)


def test_a_syntax_error_is_named_and_no_part_passes_for_the_whole():
    with pytest.raises(InputError, match="line 2"):
        parse_answer('{"packet": "k",\n"walls": [1,], "places": [{"A": "wall"}]}')
