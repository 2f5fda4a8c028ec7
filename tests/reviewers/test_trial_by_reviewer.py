"""`review.py test --reviewer`, on the bundled pairs."""

import json
import re
from pathlib import Path

import pytest

from tests.review import studio
from tests.review.studio import in_both, sides
from validate_layout.case import Case
from validate_layout.common import files
from validate_layout.run.trial.labelled import BUNDLED, read_labelled

NAME = "openai-chat:local"
CURTAINED = {"covered": ["left", "right"]}
# Read off the packets' rulers: what both pictures show, and then the one thing that differs, with its boxes.
KEPT = {
    "window_gone": studio.THE_REST,
    "restyled": [studio.LEFT_WINDOW, *studio.THE_REST],
    "window_added": [
        in_both("window", "left window", sides(0, 11, 24, 53)),
        in_both("door", "door", sides(37, 24, 51, 73)),
    ],
    "refurnished": [
        in_both("window", "window", sides(34, 28, 48, 53)),
        in_both("opening", "doorway", sides(67, 20, 86, 88)),
    ],
    "window_resized": [
        in_both("opening", "doorway", sides(17, 28, 40, 84)),
        in_both("window", "middle window", sides(53, 27, 72, 64)),
    ],
    "curtained": [
        in_both("opening", "doorway", sides(5, 19, 21, 90)),
        in_both("window", "back window", sides(37, 27, 59, 53), **CURTAINED),
        in_both("window", "right window", sides(80, 7, 100, 64), **CURTAINED),
    ],
    "door_removed": [
        in_both("window", "window", sides(27, 33, 47, 64), **CURTAINED),
        in_both("corner", "corner", sides(59, 26, 61, 78)),
    ],
    "cropped": [
        in_both("opening", "doorway", sides(28, 20, 53, 90)),
        in_both("window", "window", sides(81, 26, 99, 64)),
    ],
}
CHANGED = {
    "window_gone": {"state": "only in reference", "reference": studio.WINDOW},
    "window_added": {"state": "only in render", "render": sides(55, 14, 93, 58)},
    "window_resized": {
        "state": "both",
        "differs": "larger in render",
        "reference": sides(75, 23, 96, 62),
        "render": sides(75, 23, 96, 84),
    },
    "door_removed": {"kind": "door", "state": "only in reference", "reference": sides(75, 29, 93, 94)},
}


@pytest.fixture
def eyes(provider, monkeypatch):
    """A scripted model. It overlooks the changes that a test takes out of `eyes`."""
    changes, shown, packet = dict(CHANGED), [], Case.packet
    monkeypatch.setattr(
        Case, "packet", lambda case, key: shown.append((case.render.path.stem, key)) or packet(case, key)
    )

    def reply(request):
        name, key = shown[-1]
        if key.focus:
            finding = changes.get(name, {}).get("state", "same").replace("both", "taller in render")
            return json.dumps(studio.second_answer(key, *[finding] * len(key.focus)))
        changed = [{"kind": "window", "name": "large one", **changes[name]}] if name in changes else []
        said = {"elements": [*changed, *KEPT[name]], "shell": "different" if changed else "same"}
        text = json.dumps(studio.answer_to(request.text, **said))
        return re.sub("reference|render", lambda role: key.label_of(role[0]), text)

    provider.reply = reply
    return changes


def test_true_answers_are_right_on_every_bundled_pair(eyes, provider, command, tmp_path):
    run = command("review", "test", "--reviewer", NAME, "--json")
    assert run.err.startswith(f"This test makes 8 calls to {NAME}")
    assert (run.status, run.result["grade"], run.result["wrong"]) == (0, "good", [])
    assert run.result["figures"]["faults caught by a look"]["count"] == 4
    assert run.result["cost"]["calls"] == len(provider.requests)
    assert not any(name in request.text for request in provider.requests for name in CHANGED)
    assert not [*files.cache_folder().iterdir(), *tmp_path.iterdir()]


def test_a_reviewer_that_passes_changed_rooms_is_advised_against(eyes, command):
    eyes.clear()
    run = command("review", "test", "--reviewer", NAME)
    assert run.status == 1 and "Stopped early, after 5 of 8" in run.out
    assert run.out.splitlines()[-1].startswith(f"Don't rely on {NAME}")


def test_a_reviewer_that_sees_nothing_gets_no_credit_for_what_was_measured(provider, command):
    provider.reply = lambda request: json.dumps(studio.answer_to(request.text, elements=[]))
    run = command("review", "test", "--reviewer", NAME)
    assert (run.status, len(provider.requests)) == (1, 4)
    for words in (
        "caught by a look | 0 of 1",
        "refused | 4 of 4",
        "lists no element",
        "no believable answer",
    ):
        assert words in run.out


def test_a_reviewer_that_cannot_be_asked_is_not_graded(provider, command):
    provider.reply = lambda request: 401
    run = command("review", "test", "--reviewer", NAME, "--json")
    assert (run.status, run.result["grade"], len(provider.requests)) == (2, None, 1)
    assert "refused the key" in run.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--reviewer NAME or --out DIR"),
        (["--reviewer", "gemini"], "is no reviewer"),
        (["--reviewer", NAME, "--max-fetches", 7], "raise --max-fetches"),
        (["--reviewer", NAME, "--pairs", "pairs.csv"], "gone.jpg"),
    ],
)
def test_a_test_that_cannot_run_is_one_line_before_any_call(provider, command, pair, words, cause):
    Path("pairs.csv").write_text("reference,render,shell\nroom.jpg,restyled.jpg,kept\nroom.jpg,gone.jpg,kept")
    run = command("review", "test", *words)
    assert (run.status, run.err.count("\n"), provider.requests) == (2, 1, []) and cause in run.err


def test_every_bundled_picture_is_used():
    used = {path for pair in read_labelled(BUNDLED) for path in (pair.reference, pair.render)}
    assert used == set(BUNDLED.parent.glob("*.jpg"))
