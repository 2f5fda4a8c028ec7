import json
import re

import numpy as np
import pytest
from PIL import Image

from tests import page_commands
from tests.fal.stand_in import sent_picture
from tests.paths import REPOSITORY, SAMPLES
from tests.review import studio


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def test_a_lost_window_becomes_a_new_render_that_is_judged_afresh(command, project, failed):
    render, saved = pixels(project / "renders/loft.png"), failed.read_bytes()
    fixed = command("fix", failed, "--json").result
    mask, alpha, draft = (pixels(fixed[key]) for key in ("mask", "alpha_mask", "draft"))
    assert (
        mask.shape == (300, 450)
        and set(np.unique(mask)) == {0, 255}
        and mask[120, 50]
        and not mask[:, 130:].any()
    )
    assert (alpha[..., 3] == 255 - mask).all() and "window on the left wall" in fixed["prompt"]
    assert (draft[mask == 0] == render[mask == 0]).all() and draft[90, 30].min() > 180 > render[90, 30].max()

    new = fixed["result"]
    assert new["render"] == fixed["draft"] == str(project / "renders/loft_draft.png")
    assert (new["looked"], new["made_from"]) == (False, {"render": "loft.png", "by": "draft"})
    assert "- Made from: `loft.png`, mended locally" in (project / "notes.md").read_text("utf-8")
    assert failed.read_bytes() == saved

    # It stays with its room when another comes, and no mask is taken for a render.
    studio.copy_sample("restyled", project / "references/loft.jpg")
    again = command("--project", project, "--offline", "--jobs", "1", "--no-images", "--json")
    results = {result["id"]: result for result in again.results}
    assert set(results) == {"japandi", "loft", "loft_draft"} and "mask" not in again.err
    assert all(results["loft_draft"][key] == new[key] for key in ("reference", "made_from"))


def test_no_render_is_overwritten_and_none_made_twice(command, project, failed):
    mine = studio.copy_sample("restyled", project / "renders/loft_draft.png")
    before = mine.read_bytes()
    drafts = {command("fix", failed, "--json").result["draft"] for _ in range(2)}
    assert drafts == {str(project / "renders/loft_draft_2.png")} and mine.read_bytes() == before


def test_the_new_render_keeps_the_question_but_not_the_tags(command, project, failed):
    command(
        "--project",
        project,
        "loft",
        "--no-images",
        "--profile",
        "listing",
        "--ignore",
        "0.9,0,1,0.2",
        "--tag",
        "cost=1",
    )
    new = command("fix", failed, "--json", "--out", "mended").result["result"]
    assert (new["profile"], new["ignore"], new["tags"]) == ("listing", [[0.9, 0, 1, 0.2]], {})
    assert new["overall"] != "PASS" and "mended" in new["render"]


def test_a_pass_has_nothing_to_fix(command, project, failed, fal):
    command("review", "decide", failed, "pass", "--reason", "The client wants it so.")
    before = set(project.rglob("*"))
    run = command("fix", failed, "--inpaint")
    assert (run.status, fal.requests) == (0, []) and "nothing to fix" in run.out
    assert set(project.rglob("*")) == before


def test_a_mirrored_render_is_never_sent(command, tmp_path, fal):
    photo = studio.copy_sample("room", tmp_path / "room.jpg")
    Image.fromarray(pixels(photo)[:, ::-1]).save(tmp_path / "a.png")
    command(photo, "a.png", "--offline", "--no-images")
    run = command("fix", "diff_a_result.json", "--inpaint", "--json")
    assert (run.status, run.result["mask"], run.result["draft"], fal.requests) == (2, None, None, [])
    assert "Flip the render" in run.result["advice"] and "nothing was sent" in run.err


def test_inpainting_is_asked_for_private_and_paid_for_once(command, failed, fal):
    command("fix", failed)
    assert fal.requests == []
    run = command("fix", failed, "--inpaint", "--json")
    fixed, (job,) = run.result, fal.submissions
    mask, draft, new = (pixels(fixed[key]) for key in ("mask", "draft", "inpainted"))
    assert (job.endpoint, job.prompt) == ("fal-ai/flux-pro/v1/fill", fixed["prompt"])
    assert job.headers["X-Fal-Store-IO"] == "0" and "1 paid call" in run.err
    assert (np.asarray(sent_picture(job.mask_url)) == mask).all()
    assert abs(np.asarray(sent_picture(job.image_url), int) - draft).mean() < 4
    # The stand-in returns the negative of the whole picture.
    assert (new[mask == 0] == draft[mask == 0]).all() and new[90, 30].max() < 80
    assert fixed["result"]["made_from"] == {"render": "loft.png", "by": job.endpoint}

    assert (
        command("fix", failed, "--inpaint", "--offline", "--json").result["inpainted"] == fixed["inpainted"]
    )
    assert "1 paid call" in command("fix", failed, "--inpaint", "--seed", "1").err
    assert [job.seed for job in fal.submissions] == [0, 1]


@pytest.mark.parametrize(
    ("fault", "words", "said"),
    [
        ("flat", [], "safety filter"),
        ("error page", [], "fal.ai's reply"),
        ("no picture", [], "names no picture"),
        ("stuck", [], "timed out"),
        (None, ["--max-fetches", "0"], "cap of 0"),
        (None, ["--offline"], "--offline"),
    ],
)
def test_a_failed_inpainting_keeps_the_draft(command, project, failed, fal, monkeypatch, fault, words, said):
    fal.fault = fault
    monkeypatch.setenv("VALIDATE_LAYOUT_FAL_DEADLINE", "0.5" if fault == "stuck" else "90")
    run = command("fix", failed, "--inpaint", "--json", *words)
    assert run.status == 2 and said in run.err and run.result["draft"]
    assert not list(project.rglob("*inpainted*")) and (fault or not fal.requests)


def test_prevention_needs_a_look_and_spares_what_may_change(command, project, look):
    photo = project / "references/lounge.jpg"
    run = command("fix", "--prevent", photo)
    assert run.status == 2 and "not known yet" in run.err
    look(project / "renders/diff_loft_result.json")
    kept = command("fix", "--prevent", photo, "--json").result
    mask = pixels(kept["mask"])
    assert kept["prompt"].startswith("Keep the window on the left wall, the window on the back wall")
    assert mask.shape == (300, 450) and not mask[45:195, :95].any() and mask[230:].all()
    assert (pixels(kept["alpha_mask"])[..., 3] == 255 - mask).all() and "masks" in kept["mask"]

    command("--project", project, "loft", "--no-images", "--ignore", "left window")
    freed = command("fix", "--prevent", "lounge", "--project", project, "--json").result
    assert "left wall" not in freed["prompt"] and pixels(freed["mask"])[:, :150].all()

    (project / "validate-layout.json").write_text('{"profile": "listing"}')
    assert "Keep the floor" in command("fix", "--prevent", photo).out and "floor" not in kept["prompt"]


def test_prevention_works_for_a_loose_photo(command, tmp_path, look):
    pictures = [studio.copy_sample(name, tmp_path / f"{name}.jpg") for name in ("room", "window_gone")]
    command(*pictures, "--no-images")
    look(tmp_path / "diff_window_gone_result.json")
    assert "window on the left wall" in command("fix", "--prevent", "room.jpg").out


def test_masks_go_when_their_render_is_replaced(command, project, failed):
    command("fix", failed)
    studio.copy_sample("restyled", project / "renders/loft.png")
    run = command("fix", failed)
    assert run.status == 2 and "has changed" in run.err
    studio.validate(project, "loft", "--no-images")
    assert not list(project.rglob("*mask*"))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "either RESULT"),
        (["a.png"], "is a picture"),
        (["a.json"], "a.json"),
        (["--prevent", "a.png"], "a.png"),
    ],
)
def test_a_wrong_call_gets_one_line(command, words, said):
    run = command("fix", *words)
    assert (run.status, run.err.count("\n")) == (2, 1) and said in run.err


def test_the_agents_page_runs_as_written(project, failed, fal):
    values = {"RESULT": failed, "REFERENCE": project / "references/lounge.jpg", "PROJECT": project}
    values["RENDER"] = project / "renders/japandi.png"
    commands = page_commands.commands_of("fix.md")
    said = [
        page_commands.run_command(f"{c}{' || [ $? != 2 ]' * ('validate.py' in c)}", project, **values)
        for c in commands
    ]
    assert "Look at the draft" in said[0] and "Inpainted:" in said[1] and "| stability | 1 |" in said[-1]
    assert (
        json.loads((project / "renders/diff_japandi_result.json").read_text("utf-8"))["tags"]["cost"]
        == "0.03"
    )


def test_the_manuals_loop_retries_with_the_hint():
    (code,) = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/fix.md").read_text("utf-8"), re.DOTALL)
    names, prompts = {}, []
    exec(code, names)

    def generate(photo, prompt):
        prompts.append(prompt)
        return SAMPLES / ("restyled.jpg" if "Keep" in prompt else "window_gone.jpg")

    render, result = names["faithful_render"](generate, SAMPLES / "room.jpg", "Japandi.")
    assert (render.name, result.overall, len(prompts)) == ("restyled.jpg", "REVIEW", 2)
    assert prompts[1].startswith("Japandi. Keep") and "on the left" in prompts[1]
