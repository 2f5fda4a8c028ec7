import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import validate_layout
from tests.fal.stand_in import box_depth
from tests.paths import SAMPLES, SCRIPTS
from tests.review import studio
from validate_layout import Finding, InputError, Profile, Result, check

ROOM, RESTYLED, GONE = (SAMPLES / f"{name}.jpg" for name in ("room", "restyled", "window_gone"))
FORMS = {
    "text": str,
    "bytes": Path.read_bytes,
    "file": lambda path: io.BytesIO(path.read_bytes()),
    "image": Image.open,
    "array": lambda path: np.asarray(Image.open(path)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_picture_gives_the_same_result_and_leaves_no_trace(form, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "cache"))
    expected, result = check(ROOM, GONE), check(FORMS[form](ROOM), FORMS[form](GONE))
    assert (result.overall, result.looked) == ("FAIL", False)
    assert (result.layout_score, result.findings) == (expected.layout_score, expected.findings)
    assert isinstance(result, Result) and isinstance(result.findings[0], Finding) and result.findings[0].text
    assert result.picture().mode == "RGB"
    assert repr(json.loads(json.dumps(result.to_dict()))) == repr(result.to_dict())
    assert (list(tmp_path.iterdir()), tuple(capfd.readouterr())) == ([], ("", ""))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"render": "https://example.com/a.png"}, "download it"),
        ({"render": None}, "pass a path"),
        ({"render": np.zeros((99, 99, 3))}, "uint8"),
        ({"profile": "rental"}, "redesign or listing"),
        ({"keep": ["roof"]}, "choose from floor"),
        ({"ignore": (0, 0, 1, 1)}, "list of boxes"),
        ({"reference_depth": box_depth()}, "both"),
        ({"reviewer": "nobody"}, "nobody"),
    ],
)
def test_anything_else_says_what_to_pass(arguments, cause):
    with pytest.raises(InputError, match=cause):
        check(**{"photo": ROOM, "render": RESTYLED, **arguments})


def test_depth_and_masks_may_be_arrays_too():
    mask = np.zeros((100, 100), bool)
    mask[10:75, :35] = True
    result = check(
        ROOM, GONE, ignore=[mask], gate="layout", reference_depth=box_depth(), render_depth=500 / box_depth()
    )
    assert (result.overall, result.basis, result.depth_ssim) == ("PASS", "pictures and depth", 1)


@pytest.mark.parametrize("animated", ["photo", "render"])
def test_an_animation_is_at_best_for_review_whatever_a_look_says(animated):
    pictures, data = {"photo": ROOM, "render": ROOM if animated == "render" else RESTYLED}, io.BytesIO()
    Image.open(pictures[animated]).save(data, "WEBP", save_all=True, append_images=[Image.open(GONE)])
    result = check(**pictures | {animated: data}, reviewer=lambda _, prompt, schema: studio.answer_to(prompt))
    assert (result.overall, result.findings[0].kind) == ("REVIEW", "several_frames")
    assert not result.unedited and f"The {animated} has several frames" in result.findings[0].text


def test_a_function_can_be_the_reviewer_and_is_asked_twice_at_most():
    calls = []

    def reviewer(pictures, prompt, schema):
        calls.append((pictures, schema))
        floor = {"aspect": "floor", "what": "oak in [A], carpet in [B]"}
        return "I can't say." if len(calls) < answers_from else studio.answer_to(prompt, changes=[floor])

    answers_from = 2
    result = check(ROOM, RESTYLED, Profile("rental", ("floor",)), reviewer=reviewer)
    assert (result.overall, result.measured, result.looked, len(calls)) == ("FAIL", "PASS", True, 2)
    assert re.fullmatch(
        r"The floor has changed: oak in the \w+, carpet in the \w+\.", result.findings[0].text
    )
    assert {"elements", "changes", "shell", "reason"} <= set(calls[0][1]["properties"])
    answers_from = 9
    unseen = check(ROOM, RESTYLED, reviewer=reviewer, gate="layout")
    assert (unseen.overall, unseen.looked, len(calls)) == ("REVIEW", False, 4)
    assert "no look, so it can't pass" in unseen.warnings[0]


def test_importing_changes_no_global_and_check_stays_a_function():
    code = """
import warnings, cv2, numpy, PIL.Image
state = lambda: (PIL.Image.MAX_IMAGE_PIXELS, cv2.getNumThreads(), list(warnings.filters))
before = state()
import validate_layout.check
from validate_layout import check
assert callable(check) and check(*__import__("sys").argv[1:]).layout_verdict == "PASS" and state() == before
"""
    subprocess.run([sys.executable, "-c", code, ROOM, RESTYLED], cwd=SCRIPTS, check=True)
    assert Path(validate_layout.__file__).with_name("py.typed").exists()


def test_a_render_that_does_not_line_up_is_shown_in_its_own_shape():
    portrait = np.random.default_rng(0).integers(0, 2, (24, 12, 1), np.uint8).repeat(25, 0).repeat(25, 1)
    result = check(ROOM, portrait * np.array([0, 0, 250], np.uint8))
    blue = np.argwhere((np.asarray(result.picture()) == (0, 0, 248)).all(axis=2))
    height, width = np.ptp(blue, axis=0)
    assert result.framing.kind in ("unknown", "moved") and height / width == pytest.approx(2, rel=0.05)


def test_only_a_gate_that_was_named_lets_measuring_pass_a_render():
    given = ({}, {"gate": "layout"}, {"require_review": False}, {"gate": "layout", "require_review": True})
    assert [check(ROOM, RESTYLED, **each).overall for each in given] == ["REVIEW", "PASS", "PASS", "REVIEW"]
