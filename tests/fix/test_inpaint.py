import numpy as np
import pytest
from PIL import Image

from tests.fal.stand_in import encoded, sent_picture
from tests.fix.test_fix_command import pixels
from tests.review import studio

FILL, EDITOR = "fal-ai/flux-pro/v1/fill", "fal-ai/nano-banana-2/edit"


def apart(one, other):
    return abs(np.asarray(one, int) - other).mean()


@pytest.fixture
def right(tmp_path):
    """The render as it should have been."""
    return pixels(studio.copy_sample("restyled", tmp_path / "right.png"))


@pytest.fixture
def invented(command, tmp_path):
    """The result of a render that has a window too many."""
    photo = studio.copy_sample("window_gone", tmp_path / "room.png")
    command(photo, studio.copy_sample("room", tmp_path / "a.png"), "--no-images")
    packet = command("review", "packet", "diff_a_result.json", "--json").result
    answer = studio.answered(packet, **studio.window_only_in(studio.key_of(packet).label_of("render")))
    assert command("review", "record", "diff_a_result.json", answer, "--json").result["overall"] == "FAIL"
    return tmp_path / "diff_a_result.json"


def test_what_must_come_back_goes_to_an_editor_with_the_photo(command, project, failed, fal, right):
    # As such editors do, it redraws all: larger, cropped to another shape, and a little warmer.
    redrawn = Image.fromarray(right).resize((1024, 640), Image.Resampling.LANCZOS, (0, 9, 450, 290))
    fal.edited_file = lambda job: encoded(np.clip(np.add(redrawn, (8, 0, -8)), 0, 255).astype(np.uint8))
    command("fix", failed)
    assert fal.requests == []
    run = command("fix", failed, "--inpaint", "--json")
    fixed, (job,), render = run.result, fal.submissions, pixels(project / "renders/loft.png")
    assert (job.endpoint, job.prompt, job.headers["X-Fal-Store-IO"]) == (EDITOR, fixed["edit_prompt"], "0")
    first, second = map(sent_picture, job.image_urls)
    assert apart(first, render) < 4 and apart(second, pixels(project / "references/lounge.jpg")) < 4
    mask, new = pixels(fixed["mask"]) > 0, pixels(fixed["inpainted"])
    assert (new[~mask] == render[~mask]).all() and apart(new[mask], right[mask]) < 4
    assert apart(render[mask], right[mask]) > 20 and "1 paid call" in run.err
    assert fixed["result"]["made_from"] == {"render": "loft.png", "by": EDITOR}

    again = command("fix", failed, "--inpaint", "--offline", "--json")
    assert again.result["inpainted"] == fixed["inpainted"]
    command("fix", failed, "--inpaint", "--seed", "1", "--inpaint-model", "fal-ai/flux-2/edit")
    assert [(job.endpoint, job.seed) for job in fal.submissions] == [(EDITOR, 0), ("fal-ai/flux-2/edit", 1)]


def test_what_must_only_go_is_filled_without_the_photo(command, invented, fal):
    fixed, render = (
        command("fix", invented, "--inpaint", "--json").result,
        pixels(invented.with_name("a.png")),
    )
    (job,), mask, new = fal.submissions, pixels(fixed["mask"]), pixels(fixed["inpainted"])
    assert (job.endpoint, job.prompt) == (FILL, fixed["prompt"]) and "window" not in job.prompt
    assert (np.asarray(sent_picture(job.mask_url)) == mask).all()
    # The stand-in returns the negative of the whole picture.
    assert (new[mask == 0] == render[mask == 0]).all() and apart(new[90, 30], 255 - render[90, 30]) < 9
    command("fix", invented, "--inpaint", "--inpaint-model", EDITOR)
    assert len(fal.submissions[1].image_urls) == 1 and "Remove the window" in fal.submissions[1].prompt


def test_a_reply_of_another_view_is_refused_and_paid_for_once(command, project, failed, fal, right):
    fal.edited_file = lambda job: encoded(np.ascontiguousarray(right[:, ::-1]))
    runs = [command("fix", failed, "--inpaint") for _ in range(2)]
    assert all(run.status == 2 and "does not line up" in run.err for run in runs)
    assert len(fal.submissions) == 1 and not list(project.rglob("*inpainted*"))


@pytest.mark.parametrize(
    ("fault", "words", "said"),
    [
        ("flat", [], "safety filter"),
        ("error page", [], "fal.ai's reply"),
        ("no picture", [], "names no picture"),
        ("stuck", [], "timed out"),
        (None, ["--max-fetches", "0"], "cap of 0"),
        (None, ["--offline"], "--offline"),
        (None, ["--inpaint-model", "fal-ai/flux-pro/kontext"], "can't be shown the photo"),
    ],
)
def test_a_failed_inpainting_keeps_the_draft(command, project, failed, fal, monkeypatch, fault, words, said):
    fal.fault = fault
    monkeypatch.setenv("VALIDATE_LAYOUT_FAL_DEADLINE", "0.5" if fault == "stuck" else "90")
    run = command("fix", failed, "--inpaint", "--json", *words)
    assert run.status == 2 and said in run.err and run.result["draft"]
    assert not list(project.rglob("*inpainted*")) and (fault or not fal.requests)
