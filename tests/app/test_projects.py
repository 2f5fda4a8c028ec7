import io
import json
import zipfile

import pillow_heif
from PIL import Image

from tests.app.visitor import FLAT, decide, error_of, sample, settled
from tests.review import studio


def saved(project, name):
    return json.loads((project / f"renders/diff_{name}_result.json").read_text("utf-8"))


def test_a_phones_photo_and_its_renders_are_checked_and_a_bad_file_costs_a_line(client, root):
    assert client.post("/v1/projects", json={"name": "Smith flat"}).status_code == 201
    renders = root / "projects/Smith flat/renders"
    studio.copy_sample("restyled", renders / "early.png")
    assert settled(client)["early.png"]["badge"] == "Waiting for a photo"
    pillow_heif.from_pillow(Image.open(io.BytesIO(sample("room")))).save(photo := io.BytesIO())
    room = client.post(f"{FLAT}/photos", files={"file": ("IMG_1.HEIC", photo.getvalue())}).json()["id"]
    assert client.get(f"{FLAT}/pictures/{room}").content.startswith(b"\xff\xd8")
    cut = client.post(f"{FLAT}/renders", files={"file": ("cut.jpg", sample("restyled")[:3000])})
    assert error_of(cut)[2] == "cut.jpg: the JPEG data is cut off or damaged"
    (renders / "<b>.png").touch()
    cards = settled(client)
    assert (cards["early.png"]["verdict"], cards["<b>.png"]["trouble"]) == ("REVIEW", "The file is empty.")
    page = client.get("/projects/Smith flat").text
    assert "You are the eyes" in page and "&lt;b&gt;.png" in page and "<b>.png" not in page
    studio.copy_sample("window_gone", renders / "<b>.png")
    assert settled(client)["<b>.png"]["marks"]


def test_decisions_are_shared_with_the_commands_and_outlast_a_restart(start, project, command):
    client = start()
    settled(client)
    assert decide(client, "japandi", "PASS", "Lovely light").status_code == 204
    assert saved(project, "japandi")["overall"] == "PASS"
    command("review", "decide", "--project", project, "loft", "fail", "--reason", "No window")
    cards, notes = settled(client), (project / "notes.md").read_text("utf-8")
    assert [card["badge"] for card in cards.values()] == ["Accepted", "Rejected"] and "Lovely light" in notes
    assert settled(start()) == cards
    run = command("--project", project, "--json", "--no-images", "--jobs", 1)
    assert [result["overall"] for result in run.results] == ["PASS", "FAIL"]
    assert (project / "notes.md").read_text("utf-8") == notes


def test_a_decision_is_refused_for_a_picture_that_has_changed(client, project):
    settled(client)
    page = client.get("/projects/Smith flat/decide").text
    entry = json.loads(page.split("data-recorded='")[1].split("'")[0])
    studio.copy_sample("room", project / f"renders/{entry['render']}.png")
    assert "has changed" in error_of(client.post(f"{FLAT}/decisions", json={**entry, "verdict": "PASS"}))[2]


def test_what_only_measuring_passed_is_not_shown_as_kept_and_a_stricter_check_stands(client, project):
    studio.validate(project, "--no-images", "--gate", "layout")
    card = settled(client)["japandi.png"]
    assert (card["verdict"], card["may_be_sent"]) == ("REVIEW", False)
    assert "Measured as kept" not in client.get("/projects/Smith flat/decide").text
    assert "data:image/jpeg" not in client.get(f"{FLAT}/client-page").text
    assert saved(project, "japandi")["overall"] == "PASS"
    studio.validate(project, "--no-images", "--keep", "floor")
    assert settled(client)["japandi.png"]["verdict"] and saved(project, "japandi")["keep"] == ["floor"]


def test_a_listing_asks_anew_and_only_what_passed_is_downloaded(client, project):
    cards = settled(client)
    decide(client, "japandi", "PASS")
    client.patch(f"{FLAT}/pictures/{cards['japandi.png']['id']}", json={"heading": "Quiet oak"})
    page = client.get(f"{FLAT}/client-page")
    assert "Quiet oak" in page.text and "Loft" not in page.text and "made-up-token" not in page.text
    assert client.get(f"{FLAT}/listing-copies").status_code == 422
    client.patch(FLAT, json={"profile": "listing"})
    assert settled(client)["japandi.png"]["verdict"] == "REVIEW"
    decide(client, "japandi", "PASS")
    names = zipfile.ZipFile(io.BytesIO(client.get(f"{FLAT}/listing-copies").content)).namelist()
    assert names == ["japandi.disclosed.jpg", "japandi.disclosed.original.jpg"]
    assert client.patch(FLAT, json={"profile": "sale"}).status_code == 422
    client.patch(FLAT, json={"profile": "redesign"})
    assert saved(project, "loft")["profile"] == "redesign"


def test_a_render_moves_to_another_room_and_nothing_is_deleted(client, project):
    loft = f"{FLAT}/pictures/{settled(client)['loft.png']['id']}"
    hall = client.post(f"{FLAT}/photos", files={"file": ("hall.jpg", sample("window_gone"))}).json()["id"]
    for room in client.get(FLAT).json()["rooms"]:
        client.patch(loft, json={"room": room["id"]})
        assert settled(client)["loft.png"]["room"] == room["file"]
        assert saved(project, "loft")["reference"].endswith(room["file"])
    assert "still has renders" in error_of(client.delete(f"{FLAT}/pictures/{room['id']}"))[2]
    assert client.delete(loft).status_code == 204 and (project / "removed/loft.png").is_file()
    assert list(settled(client)) == ["japandi.png"] and hall != room["id"]


def test_a_change_is_asked_of_one_render_or_of_its_room_and_can_be_taken_back(client, project):
    loft = f"{FLAT}/pictures/{settled(client)['loft.png']['id']}"
    room = f"{FLAT}/pictures/{client.get(FLAT).json()['rooms'][0]['id']}"
    client.patch(loft, json={"add_expect": "left window: removed"})
    client.patch(room, json={"add_expect": "door: wider"})
    assert settled(client)["loft.png"]["expect"] == ["left window: removed"]
    assert sorted(saved(project, "loft")["expect"]) == ["door: wider", "left window: removed"]
    assert client.patch(loft, json={"add_expect": "door: pink"}).status_code == 422
    client.patch(room, json={"remove_expect": "door: wider"})
    assert (saved(project, "loft")["expect"], saved(project, "japandi")["expect"]) == (
        ["left window: removed"],
        [],
    )


def test_a_reviewer_looks_once_and_the_page_says_where_and_at_what_cost(start, project, provider):
    (project / "renders/loft.png").unlink()
    client = start(reviewer="anthropic:model")
    assert "Pictures go to 127.0.0.1" in client.get("/").text and not provider.requests
    assert settled(client)["japandi.png"]["badge"] == "Layout kept"
    assert "1 paid call to 127.0.0.1. Reviews used 4,000 tokens" in client.get("/projects/Smith flat").text
    assert "PASS" in (project / "notes.md").read_text("utf-8")
    assert settled(start(reviewer="anthropic:model"))["japandi.png"]["verdict"] == "PASS"
    assert len(provider.requests) == 1


def test_offline_the_cap_and_a_failure_leave_it_to_her(start, project, provider):
    (project / "renders/loft.png").unlink()
    (project / "validate-layout.json").write_text('{"offline": true}')
    client = start(reviewer="anthropic:model", max_fetches=0)
    assert settled(client)["japandi.png"]["needs_decision"]
    assert "set to offline" in client.get("/projects/Smith flat").text
    (project / "validate-layout.json").write_text("{}")
    assert "--max-fetches" in settled(client)["japandi.png"]["trouble"] and not provider.requests

    client, reply = start(reviewer="anthropic:model"), provider.reply
    provider.reply = lambda request: 401
    assert settled(client)["japandi.png"]["trouble"] and settled(client)["japandi.png"]["needs_decision"]
    provider.reply = reply
    client.post(f"{FLAT}/retry")
    assert settled(client)["japandi.png"]["verdict"] == "PASS" and len(provider.requests) == 2


def test_a_key_alone_fetches_no_depth(start, project, fal):
    (project / "renders/loft.png").unlink()
    client = start()
    settled(client)
    assert not fal.requests and "fal.ai" not in client.get("/projects/Smith flat").text
    (project / "validate-layout.json").write_text('{"fetch_depth": true}')
    studio.copy_sample("window_gone", project / "renders/new.png")
    settled(client)
    assert fal.requests and "go to fal.ai" in client.get("/projects/Smith flat").text


def test_a_listing_that_is_changed_as_asked_waits_for_her(start, project, command):
    asked = ("--project", project, "loft")
    command(*asked, "--no-images", "--expect", "window on the left wall: removed")
    packet = command("review", "packet", *asked, "--json").result
    studio.answered(packet, **studio.window_only_in(studio.photo_label(packet)))
    command("review", "record", "--project", project)
    client = start()
    assert settled(client)["loft.png"]["may_be_sent"]
    client.patch(FLAT, json={"profile": "listing"})
    card = settled(client)["loft.png"]
    assert card["needs_decision"] and not card["may_be_sent"] and "changes the property" in card["gist"]


def test_a_stricter_check_by_a_command_stands_when_the_app_checks_again(client, project, command):
    studio.validate(project, "--no-images")
    command("review", "decide", "--project", project, "japandi", "pass", "--reason", "Lovely light")
    studio.validate(project, "--no-images", "--profile", "listing")
    assert settled(client)["japandi.png"]["verdict"] == "REVIEW"
    Image.open(project / "references/lounge.jpg").rotate(180).save(project / "references/study.jpg")
    assert settled(client)["japandi.png"]["verdict"] == "REVIEW"
    assert saved(project, "japandi")["profile"] == "listing"
