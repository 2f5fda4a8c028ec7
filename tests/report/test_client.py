import base64
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.report import scenes
from tests.report.scenes import BLUE, BOX, LOST_DOOR, MARKUP, RED, WINDOW, look, result_in, share_of
from validate_layout.common.errors import InputError
from validate_layout.model.finding import Finding
from validate_layout.model.look import AspectChange, Element
from validate_layout.model.question import Question
from validate_layout.model.region import Region
from validate_layout.present.report.checked import checked
from validate_layout.present.report.headings import distinct, telling_words
from validate_layout.present.report.logo import logo_uri
from validate_layout.run.pages import client_page, write_report

PROPOSAL = "Proposal (computer-made)"
TILTED = ((1.3, 0.1, -0.2), (-0.1, 1.3, -0.1), (0, 0, 1))
LISTING = {"question": scenes.LISTING}
ACCEPTED = scenes.decision("PASS")


@pytest.fixture
def path(tmp_path):
    """A portrait render that is zoomed and tilted, one from another viewpoint, and a staged one."""
    doubt = Finding("furniture_moved", BOX, 0.3, "The reference has a sofa.")
    results = [
        result_in(
            tmp_path,
            "ash",
            ACCEPTED,
            sizes=((600, 400), (400, 600)),
            framing="reframed",
            alignment=TILTED,
        ),
        result_in(tmp_path, "birch", ACCEPTED, framing="moved", findings=(doubt,)),
        result_in(tmp_path, "cedar", look(WINDOW), room="study", **LISTING),
    ]
    write_report(tmp_path / "page.html", results, None, client=True)
    return tmp_path / "page.html"


def labels(article):
    return article.locator("figcaption:visible").all_inner_texts()


def shapes(article):
    boxes = [image.bounding_box() for image in article.locator("img:visible").all()]
    assert all(box["width"] > 140 for box in boxes)
    return pytest.approx([box["width"] / box["height"] for box in boxes], rel=0.01)


def test_a_proposal_opens_whole_and_labels_match_what_shows(visit, path):
    tilted, moved, staged = visit(path).locator("article").all()
    assert (labels(tilted), shapes(tilted)) == ([PROPOSAL], [2 / 3])
    assert share_of(BLUE, tilted.locator(".picture:visible")) > 0.98
    tilted.get_by_role("button", name="Your room").click()
    assert labels(tilted) == ["Your room"] and share_of(RED, tilted.locator(".picture:visible")) > 0.98
    tilted.get_by_role("button", name="Compare").click()
    for key, colour, label in (("Home", BLUE, PROPOSAL), ("End", RED, "Your room")):
        tilted.get_by_role("slider").press(key)
        assert labels(tilted) == [label] and share_of(colour, tilted.locator(".picture:visible")) > 0.98
    moved.get_by_role("button", name="Compare").click()
    assert labels(moved) == ["Your room", PROPOSAL] and not moved.get_by_role("slider").count()
    assert labels(staged) == ["Original photo", "Virtually staged"]


def test_the_slider_lines_up_the_shared_view(visit, tmp_path):
    """The render is the photo's right half, and a square in that half must not move."""
    photo = np.full((400, 600, 3), RED, np.uint8)
    photo[100:200, 400:500] = BLUE
    Image.fromarray(photo).save(tmp_path / "room.png")
    Image.fromarray(photo[:, 300:]).save(tmp_path / "half.png")
    zoom = ((2, 0, -1), (0, 1, 0), (0, 0, 1))
    result = result_in(
        tmp_path, "a", ACCEPTED, render=tmp_path / "half.png", framing="reframed", alignment=zoom
    )
    write_report(tmp_path / "page.html", [result], None, client=True)
    page = visit(tmp_path / "page.html")
    page.get_by_role("button", name="Compare").click()
    for key in ("Home", "End"):
        page.get_by_role("slider").press(key)
        pixels = scenes.pixels(page.locator(".overlay .picture"))
        place = np.array(scenes.extent(pixels, BLUE)) / len(pixels)
        assert place == pytest.approx([0.25] * 4, abs=0.01)


def test_on_a_phone_only_a_sideways_drag_moves_the_divider(visit, path):
    page = visit(path, phone=True)
    article = page.locator("article").first
    article.get_by_role("button", name="Compare").tap()
    screen = page.context.new_cdp_session(page)

    def swipe(across, down):
        box = article.locator(".overlay .picture").bounding_box()
        x, y = box["x"] + 40, box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
            points = [{"x": x + across * step / 5, "y": y + down * step / 5}] * (kind != "touchEnd")
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe(200, 5)
    page.wait_for_function("() => document.querySelector('input').value > 70")
    dragged = article.get_by_role("slider").input_value()
    swipe(12, -100)
    page.wait_for_function("() => scrollY > 20")
    assert article.get_by_role("slider").input_value() == dragged
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and scenes.small_targets(page) == []


@pytest.mark.parametrize("phone", [False, True])
def test_without_scripts_every_before_and_after_shows(visit, path, phone):
    page = visit(path, phone=phone, scripts=False)
    for article, shape in zip(page.locator("article").all(), (2 / 3, 1.5, 1.5), strict=True):
        assert shapes(article) == [1.5, shape]
        assert all(image.get_attribute("src") for image in article.locator("img:visible").all())
    assert not page.locator("button:visible").count()
    assert not re.search(
        r"reference|render|sofa|furniture|score|SSIM", page.inner_text("body"), re.IGNORECASE
    )


def test_print_has_each_proposal_beside_its_photo(visit, path, tmp_path):
    page = visit(path)
    page.get_by_role("button", name="Compare").first.click()
    sheets = scenes.sheets(page, tmp_path)
    for (sheet, text), heading, shape in zip(
        sheets, ("Room: Ash", "Room: Birch", "Study: Cedar"), (2 / 3, 1.5, 1.5), strict=True
    ):
        scenes.assert_side_by_side(sheet, 1.5, shape)
        assert heading in text and "computer-made" in text
    assert "Virtually staged" in sheets[2][1]


def test_only_what_was_seen_is_claimed(tmp_path):
    hidden = Element("fireplace", "fireplace", "hidden in render", BOX, None, BOX)
    corner = (0.6, 0.1, 0.9, 0.9)
    ignored = Element("right door", "door", "both", corner, corner, corner)
    question = Question(ignored=Region.of_boxes([corner]), ignore=(corner,))
    seen = checked(result_in(tmp_path, "a", look(WINDOW, hidden, ignored), question=question))
    assert (seen.kept, seen.unchanged, "AI model" in seen.by) == (["left window"], "", True)
    assert all(words in " ".join(seen.limits) for words in ("fireplace", "left out", "floors", "fittings"))

    measured = checked(result_in(tmp_path, "a", question=Question(require_review=False)))
    assert (measured.badge, measured.tone, list(measured.kept)) == ("Measured only", "plain", [])
    assert not checked(result_in(tmp_path, "a", **LISTING)).kept
    assert "flooring" in checked(result_in(tmp_path, "a", look(WINDOW), **LISTING)).unchanged


def test_a_designers_pass_makes_nothing_kept(tmp_path):
    narrower = Element(
        "arch", "opening", "both", BOX, BOX, BOX, growth=(0.6, 1.0), shift=(0.0, 0.0), seems="smaller"
    )
    seen = look(WINDOW, LOST_DOOR, narrower, changes=(AspectChange("floor", "carpet"),))
    result = result_in(tmp_path, "a", seen, ACCEPTED)
    assert (checked(result, "Studio").kept, checked(result).badge) == (["left window"], "Approved")
    assert checked(result).differences == ["The back door is gone.", "The arch is about 40% narrower."]
    asked = scenes.decision("PASS", keep=scenes.LISTING.keep)
    claims = checked(result_in(tmp_path, "a", seen, asked, **LISTING))
    assert "fittings" in claims.unchanged and "floor" not in claims.unchanged


def test_what_lies_beyond_the_photo_is_not_vouched_for(tmp_path):
    wider = {"framing": "reframed", "alignment": ((0.5, 0, 0.25), (0, 1, 0), (0, 0, 1))}
    beyond = Finding("out_of_view", severity=0.68, side="render", share=0.5)
    window = Element("left window", "window", "both", BOX, (0.3, 0.2, 0.45, 0.7), BOX)
    result = result_in(tmp_path, "a", look(window), findings=(beyond,), **wider)
    assert (result.overall, [finding.kind for finding in result.findings]) == ("PASS", [beyond.kind])
    assert "reaches beyond your photo" in checked(result).limits[0]


def test_what_is_left_out_is_warned_of(tmp_path, capsys):
    results = [
        result_in(tmp_path, "rejected", look(LOST_DOOR), room="hall"),
        result_in(tmp_path, "timid", room="study", unedited=True),
        result_in(tmp_path, "overwritten", ACCEPTED, room="attic"),
        result_in(tmp_path, "unseen", room="cellar"),
    ]
    Path(results[2].render).write_bytes(b"other")
    write_report(tmp_path / "page.html", results, None, client=True)
    warnings = capsys.readouterr().err
    assert all(f"nothing to show for {room}.png" in warnings for room in ("hall", "study", "attic"))
    assert all(f"left out {name}" in warnings for name in ("timid", "overwritten", "unseen, since nobody"))
    assert "<article" not in (tmp_path / "page.html").read_text("utf-8")


def edit_settings(project, **changes):
    path = project / "validate-layout.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_title_studio_logo_and_caption_come_from_the_settings(validate, project, visit):
    Image.new("RGBA", (40, 20), BLUE).save(project / "logo.png")
    edit_settings(
        project,
        title=MARKUP,
        studio="A & B",
        logo="logo.png",
        renders={"Japandi": {"caption": MARKUP, "heading": "Calm"}},
        rooms={"lounge": {"heading": "Front room"}},
    )
    validate("--report", "page.html", "--client")
    page = visit(Path("page.html"))
    assert page.title() == page.inner_text("h1") == page.inner_text(".caption") == MARKUP
    assert (page.inner_text("h2"), page.inner_text("h3")) == ("Front room", "Calm")
    assert page.inner_text(".studio") == "A & B" and share_of(BLUE, page.locator(".cover img")) > 0.9
    (project / "logo.png").unlink()
    assert "no logo" in validate("--report", "page.html", "--client").err


def test_a_caption_outlasts_new_ties_and_a_new_name(validate, project):
    def is_shown(*words):
        validate(*words, "--report", "page.html", "--client")
        return Path("page.html").read_text("utf-8").count("Pale oak.") == 1

    renders = json.loads((project / "validate-layout.json").read_bytes())["renders"]
    renders["renders/japandi.png"]["caption"] = "Pale oak."
    edit_settings(project, renders=renders)
    (project / "renders/japandi.png").rename(project / "renders/calm.png")
    assert is_shown() and is_shown("calm", "--reference", "lounge")
    (project / "renders/calm.png").rename(project / "renders/quiet.png")
    assert is_shown("quiet")


def test_an_approval_with_no_look_vouches_for_no_wall(tmp_path):
    gone = Finding("structure_lost", BOX, 0.95, change="removed", shape="bright_opening")
    moved = Finding("structure_moved", (0.7, 0.2, 0.9, 0.7), 0.6)
    said = checked(result_in(tmp_path, "a", ACCEPTED, findings=(gone, moved)))
    assert "walls, windows and doors" in said.limits[0] and "could not confirm the room" in said.limits[1]
    assert len(said.differences) == 1 and said.differences[0].endswith("is gone.") and not said.kept


def test_a_moved_hob_is_told_though_it_passes(tmp_path):
    hob = AspectChange("fixtures", "the hob is on the right wall in the render", change="moved")
    html = client_page([result_in(tmp_path, "a", look(WINDOW, changes=(hob,)))], None).html
    assert "the hob is on the right wall in this picture" in html.split('class="differences"')[1]


def test_a_listing_speaks_to_a_buyer_and_its_pictures_carry_the_label(visit, tmp_path):
    accepted = scenes.decision("PASS", keep=scenes.LISTING.keep)
    results = [
        result_in(tmp_path, "a", each, **LISTING) for each in (look(WINDOW), accepted, look(LOST_DOOR))
    ]
    write_report(tmp_path / "page.html", [*results, result_in(tmp_path, "b", **LISTING)], None, client=True)
    page = visit(tmp_path / "page.html")
    assert not re.search(r"\byour\b|proposal|designer", page.inner_text("body"), re.IGNORECASE)
    assert "computer-made" in page.inner_text(".cover")
    staged = [share_of(BLUE, image) for image in page.locator(".after img").all()]
    assert len(staged) == 2 and all(0.9 < share < 0.98 for share in staged)


def test_a_long_title_and_a_long_caption_leave_the_sheets_whole(visit, tmp_path):
    path = scenes.wordy_page(tmp_path)
    scenes.assert_wordy_sheets(scenes.sheets(visit(path), tmp_path))


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("boho_20261229_101630", "Boho"),
        ("living_room_mid-century_v2", "Mid-century 2"),
        ("modern-farmhouse-2026-12-29T10-16-30", "Modern farmhouse"),
        ("art deco 1920s (1)", "Art deco 1920s"),
        ("japandi_1024x768_seed4711123_final", "Japandi"),
        ("facade1", "Facade1"),
        ("küche_grün", "Küche grün"),
        ("IMG_0412", ""),
        ("DSC01234", ""),
        ("PXL_20261229_101630123", ""),
        ("WhatsApp Image 2026-12-29 at 10.16.30", ""),
        ("ChatGPT Image Dec 29, 2026, 10_16_30 AM", ""),
        ("Gemini_Generated_Image_x7k2p9x7k2p9x7k2", ""),
        ("3f2b8c1e-7a4d-4e0b-9c55-0d1e2f3a4b5c", ""),
    ],
)
def test_a_heading_keeps_only_what_a_person_put_into_the_name(name, heading):
    assert telling_words(name, "Living room") == heading


def test_no_two_headings_are_alike():
    assert distinct(["Boho", "", "boho", "Loft"], "Proposal") == ["Boho 1", "Proposal 2", "boho 2", "Loft"]


def test_an_svg_logo_keeps_its_drawing_and_loses_its_paths(tmp_path):
    path = tmp_path / "logo.svg"
    path.write_text(
        """<?xml version="1.0"?><!-- /home/ann/a -->
        <svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor"
        xmlns:xlink="http://www.w3.org/1999/xlink" e:export="/home/ann/b" data-name="/home/ann/c">
        <title>/home/ann/d</title><metadata>/home/ann/e</metadata><e:view>/home/ann/f</e:view>
        <style>/* /home/ann/g */ @font-face { src: url("file:///home/ann/h") }</style>
        <image xlink:href="/home/ann/i"/><use xlink:href="#dot"/>
        <circle id="dot" r="9" fill="url(#glow)"/></svg>"""
    )
    cleaned = base64.b64decode(logo_uri(path).partition(",")[2]).decode()
    assert "ann" not in cleaned and all(part in cleaned for part in ('href="#dot"', 'r="9"', "url(#glow)"))
    Image.new("RGB", (8, 8)).save(inside := io.BytesIO(), "JPEG", comment=b"/home/ann/j")
    image = f'<image href="data:image/jpeg;base64,{base64.b64encode(inside.getvalue()).decode()}"/>'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{image}</svg>')
    link = ElementTree.fromstring(base64.b64decode(logo_uri(path).partition(",")[2]))[0].get("href")
    data = base64.b64decode(link.partition(",")[2])
    assert b"/home/ann" not in data and Image.open(io.BytesIO(data)).size == (8, 8)
    path.write_text("<svg")
    with pytest.raises(InputError, match="logo.svg"):
        logo_uri(path)
