"""A decision belongs to the content of two pictures, wherever they go and whatever they are called."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.review import studio
from validate_layout.model.review import Element, Look
from validate_layout.store.rooms import Room


@pytest.fixture
def rejected(command, project):
    """The render that measuring passes, rejected by the user."""
    command("review", "decide", project / "renders/diff_japandi_result.json", "fail", "--reason", "The door.")
    return project / "renders/japandi.png"


def last_verdict(project, render):
    entries = (project / "notes.md").read_text("utf-8").split("### Layout Validation")
    return [entry for entry in entries if f"/{render}`" in entry][-1].split("| Overall | ")[1].split()[0]


def test_it_survives_renaming_and_moving(project, rejected, verdicts, tmp_path, monkeypatch):
    (project / "renders/old").mkdir()
    rejected.rename(project / "renders/old/first.png")
    (project / "references/lounge.jpg").rename(project / "references/salon.jpg")
    for path in project.rglob("diff_*"):
        path.unlink()
    moved = Path(shutil.move(project, tmp_path / "elsewhere"))
    monkeypatch.setenv("VALIDATE_LAYOUT_CACHE", str(tmp_path / "another machine"))
    assert verdicts("--project", moved)["old/first"] == last_verdict(moved, "first.png") == "FAIL"


def test_it_survives_another_output_folder(project, rejected, verdicts, command):
    assert verdicts("--project", project, "--out", "out")["japandi"] == "FAIL"
    assert verdicts(project / "references/lounge.jpg", rejected, "--out", "loose") == {"japandi": "FAIL"}
    (project / "validate-layout.json").write_text('{"diff_folder": "diffs"}')
    assert verdicts("--project", project)["japandi"] == "FAIL"


def test_it_survives_a_run_against_another_photo(project, rejected, verdicts):
    other = studio.copy_sample("room", project / "references/other.png")
    assert verdicts("--project", project, "japandi", "--reference", other) == {"japandi": "PASS"}
    assert verdicts("--project", project, "japandi", "--reference", "lounge") == {"japandi": "FAIL"}
    assert last_verdict(project, "japandi.png") == "FAIL"


def test_it_comes_back_with_an_overwritten_render_whose_pictures_do_not_linger(
    project, rejected, verdicts, command
):
    content, picture = rejected.read_bytes(), project / "renders/diff_japandi_findings.png"
    studio.copy_sample("restyled", rejected, (480, 320))
    assert command("--project", project, "japandi", "--no-images").status == 0 and not picture.exists()
    rejected.write_bytes(content)
    assert verdicts("--project", project)["japandi"] == last_verdict(project, "japandi.png") == "FAIL"
    rejected.write_text("<html>")
    assert command("--project", project, "japandi").status == 2 and not list(project.rglob("diff_japandi*"))


def test_a_decision_on_loose_files_follows_them_too(command, verdicts):
    photo, render = (
        studio.copy_sample("room", Path("a/room.png")),
        studio.copy_sample("restyled", Path("a/new.png")),
    )
    verdicts(photo, render, "--out", "first")
    command("review", "decide", "first/diff_new_result.json", "fail", "--reason", "No.")
    shutil.rmtree("first")
    Path("a").rename("b")
    assert verdicts("b/room.png", Path("b/new.png").rename("b/renamed.png")) == {"renamed": "FAIL"}


def test_a_pass_with_the_window_greyed_out_is_reopened_and_says_why(command, project, result_path, verdicts):
    verdicts("--project", project, "--ignore", "0,0.1,0.35,0.75")
    packet = command("review", "packet", result_path, "--json").result
    verdicts("--project", project, "--forget-ignore")  # while the reviewer works
    run = command("review", "record", result_path, studio.answered(packet))
    assert run.status != 0 and "was ignored then" in run.err
    assert (
        verdicts("--project", project, "--ignore", "0,0,0.4,0.8")["loft"]
        == last_verdict(project, "loft.png")
        == "PASS"
    )
    assert (
        verdicts("--project", project, "--forget-ignore")["loft"]
        == last_verdict(project, "loft.png")
        != "PASS"
    )


def test_the_notes_follow_require_review(project, verdicts):
    for words, verdict in ((["--require-review"], "REVIEW"), ([], "PASS")):
        assert (
            verdicts("--project", project, *words)["japandi"]
            == last_verdict(project, "japandi.png")
            == verdict
        )


def test_a_damaged_review_is_an_error_and_never_a_pass(project, rejected, command):
    (stored,) = (project / ".validate-layout/reviews").rglob("*.json")
    stored.write_text("{")
    run = command("--project", project, "japandi", "--force", "--no-images")
    assert (run.status, stored.name in run.err) == (2, True)


@pytest.mark.parametrize("key", ["./references/lounge.jpg", "references\\lounge.jpg", "Lounge.JPG", "lounge"])
def test_settings_take_any_spelling_and_follow_a_renamed_photo(project, verdicts, key):
    (project / "validate-layout.json").write_text(
        json.dumps({"rooms": {key: {"ignore": [[0, 0.1, 0.35, 0.75]]}}})
    )
    assert verdicts("--project", project, "loft") == {"loft": "PASS"}
    for path in project.rglob("diff_*"):
        path.unlink()
    (project / "references/lounge.jpg").rename(project / "references/salon.jpg")
    assert verdicts("--project", project, "loft") == {"loft": "PASS"}


def test_a_key_that_matches_nothing_gets_a_warning(project, command):
    settings = {"rooms": {"attic.jpg": {}}, "renders": {"v9.png": {"reference": "lounge.jpg"}}}
    (project / "validate-layout.json").write_text(json.dumps(settings))
    warned = command("--project", project, "--no-images").err
    assert '"attic.jpg" matches no file' in warned and '"v9.png" matches no file' in warned


def test_a_room_numbers_a_name_only_for_another_thing(tmp_path):
    def names(*boxes, state="both"):
        corners = tuple(Element("left corner", "corner", state, reference_box=box, box=box) for box in boxes)
        return [
            each.name for each in Room(tmp_path, "photo").with_known_names(Look("same", corners)).elements
        ]

    assert names((0.2, 0.1, 0.21, 0.8)) == names((0.21, 0.1, 0.22, 0.2)) == ["left corner"]
    assert names((0.6, 0.1, 0.61, 0.8), state="only in render") == ["left corner"]
    assert names((0.4, 0.1, 0.41, 0.8)) == ["left corner (2)"]


def test_a_rejection_beside_another_photo_is_mentioned(project, rejected, command):
    studio.copy_sample("room", project / "references/lounge.jpg", (600, 400))
    run = command("--project", project, "japandi", "--no-images")
    assert "rejected this render beside another photo: The door." in run.err


def test_a_copy_of_a_rejected_render_gets_its_entry_at_once(project, command, verdicts):
    shutil.copy(project / "renders/japandi.png", project / "renders/final.png")
    assert verdicts("--project", project)["final"] == "PASS"
    command("review", "decide", "--project", project, "japandi", "fail", "--reason", "No.")
    assert last_verdict(project, "final.png") == "FAIL"


def test_a_loose_run_that_replaces_a_projects_result_is_noted(project, verdicts):
    verdicts(project / "references/lounge.jpg", project / "renders/japandi.png", "--profile", "listing")
    assert last_verdict(project, "japandi.png") == "REVIEW"


def test_a_run_that_forgets_the_profile_says_so(project, command):
    command("--project", project, "japandi", "--no-images", "--keep", "floor")
    assert "was REVIEW when these had to stay too: floor" in command("--project", project, "japandi").err


def test_results_in_a_shared_output_folder_are_found_from_the_project(project, command, verdicts, tmp_path):
    studio.copy_sample("restyled", project / "renders/japandi.png", (480, 320))
    verdicts("--project", project, "japandi", "--out", "checks")
    assert not list(project.rglob("diff_japandi*"))  # those of the picture that it replaced
    verdicts(
        project / "references/lounge.jpg", studio.copy_sample("room", tmp_path / "x.png"), "--out", "checks"
    )
    packets = command("review", "packet", "--project", project, "--json").results
    assert [packet["id"] for packet in packets] == ["japandi", "loft"]


def test_a_packet_that_a_decision_overtook_is_cleared_away(command, result_path):
    packet = command("review", "packet", result_path, "--json").result
    command("review", "decide", result_path, "fail", "--reason", "No window.")
    assert "the user has decided" in command("review", "record", result_path, studio.answered(packet)).err
    assert not Path(packet["folder"]).exists()


def test_no_packet_is_made_with_a_mask_that_was_not_measured(project, command, verdicts, result_path):
    mask = Image.new("L", (450, 300))
    for corner in (50, 300):
        mask.paste(255, (0, 0, corner, 150))
        mask.save("mask.png")
        if corner == 50:
            verdicts("--project", project, "loft", "--ignore", "mask.png")
    run = command("review", "packet", result_path)
    assert (run.status, "mask.png: has changed" in run.err) == (2, True)


def test_settings_follow_two_photos_that_swap_names(project, verdicts):
    lounge, attic = project / "references/lounge.jpg", project / "references/attic.jpg"
    verdicts("--project", project, "loft", "--reference", "lounge", "--ignore", "0,0.1,0.35,0.75")
    studio.copy_sample("restyled", attic)
    verdicts("--project", project, "japandi", "--reference", "attic", "--ignore", "0.9,0.9,1,1")
    contents = lounge.read_bytes(), attic.read_bytes()
    attic.write_bytes(contents[0]), lounge.write_bytes(contents[1])
    for _ in range(2):
        assert verdicts("--project", project, "loft") == {"loft": "PASS"}
        settings = json.loads((project / "validate-layout.json").read_text("utf-8"))
        assert settings["rooms"]["references/lounge.jpg"]["ignore"] == [[0.9, 0.9, 1, 1]]
        assert settings["renders"]["renders/loft.png"]["reference"] == "references/attic.jpg"


def test_a_key_that_is_nearly_ours_gets_a_warning(project, command):
    settings = {"Profile": "listing", "client": "Smith", "rooms": {"lounge.jpg": {"ignored": []}}}
    (project / "validate-layout.json").write_text(json.dumps(settings))
    warned = command("--project", project, "--no-images").err
    assert 'mean "profile"' in warned and 'mean "ignore"' in warned and "client" not in warned


def test_something_that_only_a_render_has_can_be_ignored_by_name(project, command, verdicts):
    packet = command("review", "packet", "--project", project, "japandi", "--json").result
    studio.answered(packet, **studio.window_only_in("AB".replace(studio.photo_label(packet), "")))
    assert command("review", "record", "--project", project).status == 1
    assert verdicts("--project", project, "japandi", "--ignore", "window") == {"japandi": "PASS"}
