import json
import os

import numpy as np
import pytest
from PIL import Image

from tests import page_commands
from tests.review import studio
from validate_layout import Element
from validate_layout.fix.prevent import protection
from validate_layout.model.question import Question
from validate_layout.run.fix import remedy_of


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


def test_an_edited_mask_is_kept_and_used(command, project, failed):
    fixed = command("fix", failed, "--json").result
    mine = np.zeros((300, 450), np.uint8)
    mine[10:250, :60] = 255
    Image.fromarray(mine).save(fixed["mask"])
    run = command("fix", failed)
    assert (pixels(fixed["mask"]) == mine).all() and (pixels(fixed["alpha_mask"])[..., 3] == 255 - mine).all()
    assert run.status == 0 and "was edited" in run.err

    Image.fromarray(mine[:100]).save(fixed["mask"])
    run = command("fix", failed)
    assert run.status == 2 and "450x300" in run.err
    studio.copy_sample("restyled", project / "renders/loft.png")
    studio.validate(project, "loft", "--no-images")
    (left,) = project.rglob("*mask*")
    assert left.name == "diff_old_loft_mask.png" and (pixels(left) == mine[:100]).all()


def test_a_draft_is_there_whole_or_not_at_all(command, project, failed, monkeypatch):
    draft, replace, there = project / "renders/loft_draft.png", os.replace, []
    monkeypatch.setattr(
        os, "replace", lambda old, new: (there.append((new, draft.exists())), replace(old, new))
    )
    command("fix", failed)
    assert (draft, False) in there
    draft.write_bytes(b"")  # as a killed run of 0.2 left it
    assert command("fix", failed, "--json").result["draft"] == str(draft) and pixels(draft).size


def test_a_saved_results_remedy_is_had_without_a_file(project, failed, capsys):
    before = set(project.rglob("*"))
    remedy = remedy_of(failed)
    assert (remedy.route, remedy.mask.size, remedy.draft.size) == ("draft", (450, 300), (450, 300))
    assert set(project.rglob("*")) == before and capsys.readouterr() == ("", "")


def test_a_render_that_is_stored_sideways_is_told_of(command, tmp_path, look):
    studio.copy_sample("room", tmp_path / "room.jpg")
    (exif := Image.Exif())[0x0112] = 6
    sideways = np.rot90(pixels(studio.copy_sample("window_gone", tmp_path / "a.jpg")))
    Image.fromarray(sideways).save("a.jpg", exif=exif)
    command("room.jpg", "a.jpg", "--no-images")
    assert "upright JPEG, PNG or WebP of 450x300" in command("fix", look(tmp_path / "diff_a_result.json")).err


def test_another_room_leaves_nothing_to_protect():
    room = Element("room", "wall", "both", reference_box=(0, 0, 1, 1), box=(0, 0, 1, 1))
    prompt, mask = protection([room], Question(), (450, 300))
    assert prompt.startswith("Keep the camera, the walls") and mask is None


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

    command("--project", project, "--no-images", "--ignore", "left window")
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
        (["a.json", "--inpaint-model", "fal-ai/flux-2/edit"], "goes with --inpaint"),
        (["a.json", "--inpaint", "--inpaint-model", "../x"], "no model"),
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
