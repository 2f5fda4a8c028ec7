"""`review.py test --out`: packets for labelled pairs, and the score of their answers."""

import json
import re
from pathlib import Path

import pytest

from tests.review import studio
from validate_layout.common import files
from validate_layout.store.shelves import FolderShelf
from validate_layout.store.store import Store


@pytest.fixture
def labelled(tmp_path):
    for name in ("room", "restyled", "window_gone"):
        studio.copy_sample(name, tmp_path / f"{name}.jpg")
    rows = [
        {"render": "restyled.jpg", "shell": "kept", "listing": "changed"},
        {"render": "window_gone.jpg", "shell": "changed", "kind": "lost", "of": "restyled"},
        {"render": "room.jpg", "shell": "unsure"},
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(json.dumps({"reference": "room.jpg", **r}) for r in rows))
    return tmp_path / "pairs.jsonl"


@pytest.fixture
def run(command, labelled):
    return lambda *words: command("review", "test", "--pairs", labelled, "--out", "work", *words)


def packets_in(tasks):
    """By the name of the render."""
    keys = (
        Store([FolderShelf(Path("work/store"))]).key(id) for id in re.findall(r"packets.(\w+)", str(tasks))
    )
    names = {files.content_hash(path): path.stem for path in Path().glob("*.jpg")}
    return {names[key.hashes[1]]: key for key in keys}


def answer(key, said):
    Path("work/packets", key.id, "answer.json").write_text(json.dumps(said))


def all_kept(key):
    return studio.answer_to(f'"packet": "{key.id}"')


def test_it_goes_through_a_refusal_and_a_second_look_to_the_figures(run):
    first = run("--json")
    assert (first.status, first.result["waiting"], len(first.result["tasks"])) == (3, 2, 2)
    keys = packets_in(first.result["tasks"])
    answer(keys["restyled"], {**all_kept(keys["restyled"]), "elements": []})
    answer(keys["window_gone"], all_kept(keys["window_gone"]))

    second = run("--json").result
    assert run("--json").result == second and "was refused: it lists no element" in second["tasks"][0]
    keys = packets_in(second["tasks"])
    answer(keys["restyled"], all_kept(keys["restyled"]))
    doubts = len(keys["window_gone"].focus)
    answer(keys["window_gone"], studio.second_answer(keys["window_gone"], *["only in reference"] * doubts))

    last = run()
    assert last.status == 0 and "Task" not in last.out
    for line in (
        "| right | 2 of 2, 100% (34% to 100%) |",
        "| needed a second look | 1 of 2,",
        "| answers refused | 1 of 4,",
        "| lost: changed, but PASS | 0 of 1,",
        "| right as a listing | 0 of 1,",
        "restyled as a listing: PASS, not FAIL. All there.",
    ):
        assert line in last.out
    assert not list(files.cache_folder().iterdir()) and not Path(".validate-layout").exists()


def test_answers_can_be_handed_in_as_one_array(run):
    keys = packets_in(run("--json").result["tasks"])
    Path("reply.txt").write_text(f"Here they are: {json.dumps([*map(all_kept, keys.values())])}")
    assert run("--json", "reply.txt").result["figures"]["right"]["count"] == 1
    Path("reply.txt").write_text('{"packet": "../up"}')
    assert "is not in work" in run("reply.txt").err


def test_an_answer_is_asked_for_twice_at_most(run):
    for _ in range(2):
        for key in packets_in(run("--json").result["tasks"]).values():
            answer(key, "I can't see any pictures.")
    done = run("--json")
    assert (done.status, done.result["figures"]["answers refused"]["count"]) == (0, 4)
    assert "No look: holds no JSON object" in done.result["wrong"][0]["why"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ('{"reference": "room.jpg", "render": "room.jpg", "shell": "yes"}', "kept, changed or unsure"),
        ('{"reference": "room.jpg", "render": "room.jpg"}', "no pair has a label"),
        ('{"reference": "room.jpg", "render": "gone.jpg", "shell": "kept"}', "gone.jpg"),
        ('{"reference": "room.jpg"', "line 1"),
    ],
)
def test_a_bad_pairs_file_is_one_line(run, labelled, row, words):
    labelled.write_text(row)
    done = run()
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1) and words in done.err
