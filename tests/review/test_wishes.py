"""Requests and ignored regions through the commands, the settings, pairs files and Python."""

import csv
import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.review import studio
from validate_layout import InputError, check, validate_layout
from validate_layout.run.wishes import list_wishes, set_wishes
from validate_layout.store.project import Project

NAME = "window on the left wall"
GONE = f"{NAME}: removed"
PLACE = "0,0.1,0.25,0.7"


def look_at(command, project, *names):
    for name in names:
        packet = command("review", "packet", project / f"renders/diff_{name}_result.json", "--json").result
        seen = studio.window_only_in(studio.photo_label(packet)) if name == "loft" else {}
        done = command("review", "record", packet["result"], studio.answered(packet, **seen), "--json")
    return done.result


@pytest.fixture
def seen(command, project):
    look_at(command, project, "japandi", "loft")
    return project


def settings_of(project):
    return json.loads((project / "validate-layout.json").read_text("utf-8"))


def eyes(pictures, prompt, schema):
    """Sees the left window only in the picture that is the lighter there."""
    light = [np.asarray(Image.open(io.BytesIO(data)))[200:450, 70:220].mean() for data in pictures]
    return studio.answer_to(prompt, **studio.window_only_in("AB"[np.argmax(light)]))


def test_a_request_for_a_room_works_before_its_first_look_and_holds_for_later_renders(
    command, project, verdicts
):
    assert verdicts("--project", project, "--expect", "left window: removed") == {
        "japandi": "REVIEW",
        "loft": "REVIEW",
    }
    assert look_at(command, project, "loft")["overall"] == "PASS"
    missed = look_at(command, project, "japandi")
    assert missed["findings"][0]["text"] == f"The {NAME} was to be removed, and is still there."
    studio.copy_sample("restyled", project / "renders/later.jpg")
    assert command("--project", project, "later", "--no-images", "--json").result["expect"] == [
        "left window: removed"
    ]


@pytest.mark.parametrize("wish", [("--expect", GONE), ("--ignore", PLACE), ("--ignore", "left window")])
def test_for_a_named_render_it_holds_for_that_picture_alone_under_any_name(command, seen, verdicts, wish):
    run = command("--project", seen, "loft", "--no-images", *wish)
    assert run.status == 0 and "loft: was FAIL, and is PASS" in run.err
    (seen / "renders/loft.png").rename(seen / "renders/final.png")
    studio.copy_sample("window_gone", seen / "renders/loft.png", (480, 320))
    command("--project", seen, "loft", "--no-images")
    look_at(command, seen, "loft")
    assert verdicts("--project", seen) == {"final": "PASS", "japandi": "PASS", "loft": "FAIL"}
    assert verdicts("--project", seen, "final", f"--forget-{wish[0][2:]}") == {"final": "FAIL"}


def test_a_run_names_every_verdict_that_it_changed(command, seen):
    shutil.copy(seen / "renders/loft.png", seen / "renders/copy.png")
    command("--project", seen, "--no-images")
    told = command("--project", seen, "loft", "--no-images", "--json", "--expect", GONE).err
    assert "loft: was FAIL, and is PASS" in told and "copy: was FAIL, and is PASS" in told
    told = command("--project", seen, "--no-images", "--forget-expect", "--expect", "door: wider").err
    assert all(f"{name}: was PASS, and is FAIL" in told for name in ("loft", "copy", "japandi"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("window: removed", f"could be the window on the back wall or the {NAME}"),
        ("fireplace: removed", "fits no element of this room, which has: back left corner; door on"),
        ("", "--expect is empty"),
        ("door: painted", "choose from added, removed"),
    ],
)
def test_unclear_words_are_an_error_in_a_known_room_and_are_not_remembered(command, seen, words, message):
    before = settings_of(seen)
    run = command("--project", seen, "--no-images", "--expect", words)
    assert (run.status, settings_of(seen)) == (2, before) and message in run.err


def test_a_newer_request_takes_the_place_of_an_earlier_one_for_the_same_element(seen, verdicts):
    assert verdicts("--project", seen, "--expect", f"{NAME}: larger")["loft"] == "FAIL"
    assert verdicts("--project", seen, "--expect", "left window: removed")["loft"] == "PASS"
    assert settings_of(seen)["rooms"] == {"references/lounge.jpg": {"expect": [GONE]}}


def test_clearer_words_take_the_place_of_those_that_turned_out_to_fit_two_elements(
    command, project, verdicts
):
    verdicts("--project", project, "--expect", "window: removed")
    unclear = look_at(command, project, "loft")
    assert unclear["overall"] == "REVIEW" and "could be" in unclear["findings"][0]["text"]
    assert verdicts("--project", project, "--expect", GONE)["loft"] == "PASS"


def test_the_pages_the_notes_and_the_table_tell_what_was_asked(command, seen, tmp_path):
    command("--project", seen, "--no-images", "--expect", GONE, "--report", "mine.html", "--csv", "all.csv")
    command("--project", seen, "--no-images", "--report", "hers.html", "--client")
    command("--project", seen, "--no-images", "--profile", "listing")
    command("review", "decide", "--project", seen, "loft", "pass", "--reason", "The page says so.")
    command("--project", seen, "--no-images", "--report", "ad.html", "--client", "--profile", "listing")
    mine, hers, ad, table = (
        (tmp_path / name).read_text("utf-8") for name in ("mine.html", "hers.html", "ad.html", "all.csv")
    )
    assert "Not as asked" in mine and "Changed as asked" in mine and f",{GONE}" in table
    assert "Removed, as you asked" in hers and "Layout kept" not in hers + ad and "Japandi" not in hers
    assert f"The {NAME}: removed in this picture." in ad and "you asked" not in ad
    assert f"- Asked for: {GONE}" in (seen / "notes.md").read_text("utf-8")


def test_fix_spares_a_granted_change_and_offers_no_mask_for_a_missed_one(command, project):
    path = project / "renders/diff_loft_result.json"
    packet = command("review", "packet", path, "--json").result
    photo = studio.photo_label(packet)
    seen = studio.window_only_in(photo)
    render = "AB".replace(photo, "")
    seen["elements"][1] = {**seen["elements"][1], "state": f"only in {render}", photo: None}
    seen["elements"][2] = {**seen["elements"][2], "state": f"only in {render}", photo: None}
    command("review", "record", path, studio.answered(packet, **seen))
    command("--project", project, "loft", "--no-images", "--expect", "door: added", "--expect", GONE)
    fixed = command("fix", path, "--json").result
    mask = np.asarray(Image.open(fixed["mask"]))
    assert mask[120, 220] and not mask[45:195, :95].any() and not mask[95:210, 310:365].any()
    assert fixed["draft"] is None or fixed["draft"]["expect"] == ["door: added", GONE]

    command("--project", project, "loft", "--no-images", "--expect", f"{NAME}: larger")
    missed = command("fix", path, "--json").result
    assert (missed["mask"], missed["draft"]) == (None, None) and "clearly larger" in missed["prompt_hint"]


def test_settings_take_requests_by_hand_and_a_renders_own_comes_first(seen, verdicts):
    by_hand = {
        "rooms": {"lounge": {"expect": "left window: larger"}},
        "renders": {"loft": {"expect": ["left window: removed"]}},
    }
    (seen / "validate-layout.json").write_text(json.dumps(by_hand))
    assert verdicts("--project", seen) == {"japandi": "FAIL", "loft": "PASS"}


def test_one_function_sets_and_one_lists_and_the_saved_results_follow(seen):
    home, photo, loft = Project(seen), seen / "references/lounge.jpg", seen / "renders/loft.png"
    (outcome,) = set_wishes(home, photo, loft, expect=["left window: removed"])
    assert (outcome.was, outcome.result.overall) == ("FAIL", "PASS")
    assert json.loads((seen / "renders/diff_loft_result.json").read_text("utf-8"))["overall"] == "PASS"
    with pytest.raises(InputError, match="could be"):
        set_wishes(home, photo, loft, expect=["window: removed"])
    assert (list(map(str, list_wishes(home, photo, loft).expect)), list_wishes(home, photo).expect) == (
        [GONE],
        (),
    )
    assert [outcome.result.overall for outcome in set_wishes(home, photo, loft, expect=[])] == ["FAIL"]


def test_a_pairs_file_takes_several_in_a_cell_and_a_bad_cell_costs_only_its_row(command, seen):
    cells = [
        (GONE, ""),
        (f"{GONE}; skylight: added", ""),
        ("", f"0.8,0,1,0.2; {PLACE}"),
        ("", NAME),
        ("", ""),
        ("x", ""),
    ]
    with (seen / "pairs.csv").open("w", newline="") as file:
        rows = [(n, "references/lounge.jpg", "renders/loft.png", *row) for n, row in enumerate(cells)]
        csv.writer(file).writerows([("id", "reference", "render", "expect", "ignore"), *rows])
    results = command(
        "--pairs", seen / "pairs.csv", "--json", "--no-images", "--jobs", 1, "--out", "out"
    ).results
    overall = [result["overall"] for result in sorted(results, key=lambda result: result["id"])]
    assert overall == ["PASS", "FAIL", "PASS", "PASS", "FAIL", "ERROR"]
    assert not any(result.get("tags") for result in results)


def test_one_region_gives_one_verdict_and_score_as_a_box_two_boxes_a_mask_or_a_name(seen):
    mask = np.zeros((200, 200), np.uint8)
    mask[20:140, :50] = 255
    Image.fromarray(mask).save(seen / "mask.png")
    ways = [[(0, 0.1, 0.25, 0.7)], [(0, 0.1, 0.25, 0.4), (0, 0.4, 0.25, 0.7)], [seen / "mask.png"], [NAME]]
    pair = seen / "references/lounge.jpg", seen / "renders/loft.png", seen / "out"
    results = [validate_layout(*pair, ignore=ignore, images=False) for ignore in ways]
    assert {result["overall"] for result in results} == {"PASS"}
    assert len({result["layout_score"] for result in results[:3]}) == 1  # a name stands for its own box
    assert results[0]["layout_score"] > validate_layout(*pair, images=False)["layout_score"]


@pytest.mark.parametrize(
    ("wish", "overall"),
    [
        ({"expect": [GONE]}, "PASS"),
        ({"expect": f"{NAME}: larger"}, "FAIL"),
        ({"ignore": ["left window"]}, "PASS"),
        ({"ignore": ["window"]}, "FAIL"),
    ],
)
def test_check_takes_requests_and_names(project, wish, overall):
    prompts = []

    def reviewer(pictures, prompt, schema):
        prompts.append(prompt)
        return eyes(pictures, prompt, schema)

    result = check(project / "references/lounge.jpg", project / "renders/loft.png", reviewer=reviewer, **wish)
    assert (result.overall, len(prompts)) == (overall, 1)
    assert any("could be" in warning for warning in result.warnings) == (wish == {"ignore": ["window"]})


def test_prevent_asks_for_the_change_and_leaves_its_element_free(command, seen):
    command("--project", seen, "--no-images", "--expect", f"{NAME}: larger")
    told = command("fix", "--prevent", seen / "references/lounge.jpg").out
    assert f"Make the {NAME} clearly larger" in told and told.count(NAME) == 1
    mask = np.asarray(Image.open(seen / "references/masks/diff_lounge_protect.png"))
    assert (mask[120, 50], mask[120, 220]) == (255, 0)


def test_a_request_written_into_our_own_entry_follows_a_renamed_render(seen, verdicts):
    settings = settings_of(seen)
    settings["renders"]["renders/japandi.png"]["expect"] = [GONE]
    (seen / "validate-layout.json").write_text(json.dumps(settings))
    assert verdicts("--project", seen)["japandi"] == "FAIL"
    (seen / "renders/japandi.png").rename(seen / "renders/final.png")
    assert verdicts("--project", seen)["final"] == "FAIL"
