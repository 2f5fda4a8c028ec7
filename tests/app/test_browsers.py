"""The real process, as a newcomer meets it."""

import base64
import socket
import sys
from urllib.parse import urlsplit

import pytest
from PIL import Image

from tests.app.visitor import TOKEN, running, sample
from tests.report import firefox
from tests.report.conftest import LAPTOP, PHONE
from tests.review import studio

FITS = "document.documentElement.scrollWidth <= innerWidth"
DROP = """(place, [name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (each) => each.charCodeAt(0))], name));
  place.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def opened(context, address):
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.goto(address)
    return page


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path()


def test_from_a_photo_to_the_clients_page(browser, root):
    files = {"lounge.jpg": sample("room"), "japandi.jpg": sample("restyled"), "notes.png": b"words"}
    with running(root, "--no-browser") as address, browser.new_context(**LAPTOP) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        page = opened(context, address)
        page.get_by_label("Name").fill("Smith #2 & co")
        page.keyboard.press("Enter")
        page.get_by_label("add a photo").set_input_files(
            [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()]
        )
        page.get_by_label("lounge.jpg").check()
        page.get_by_role("button", name="Add them").click()
        page.locator(".uploads li", has_text="notes.png").get_by_text("Not a picture").wait_for()
        page.locator(".room").evaluate(DROP, ["loft.jpg", base64.b64encode(sample("window_gone")).decode()])
        page.get_by_text("2 renders: 1 not kept, 1 for you to decide").wait_for()

        second = opened(context, page.url)
        second.get_by_role("link", name="Compare and decide").click()
        second.locator("article.open").wait_for()
        second.keyboard.press("a")
        page.get_by_text("2 renders: 1 kept, 1 not kept").wait_for()
        assert "Japandi" in downloaded(page, "Download the client's page").read_text("utf-8")
        page.get_by_role("link", name="Mask and prompt").click()
        with Image.open(downloaded(page, "Mask")) as mask:
            assert mask.size == (450, 300) and mask.getpixel((50, 120)) and not mask.getpixel((400, 120))
        assert not faults


def test_a_phone_goes_on_over_a_restart(browser, root, project):
    (project / "renders/loft.png").unlink()
    with browser.new_context(**PHONE) as context:
        with running(root, "--no-browser", VALIDATE_LAYOUT_TOKEN=TOKEN) as address:
            page = opened(context, address)
            page.get_by_role("link", name="Smith flat").click()
            page.get_by_role("button", name="Say what change").click()
            page.get_by_label("What", exact=True).fill("left window")
            page.get_by_label("Should be").select_option("larger")
            page.get_by_text("1 for you to decide").wait_for()
            page.get_by_role("button", name="Save").click()
            page.get_by_text("Asked for: left window: larger").wait_for()
            assert page.evaluate(FITS)
        page.get_by_text("The app does not answer").wait_for()
        studio.copy_sample("restyled", project / "renders/new.jpg")
        with running(
            root, "--no-browser", "--port", str(urlsplit(address).port), VALIDATE_LAYOUT_TOKEN=TOKEN
        ):
            page.get_by_text("2 for you to decide").wait_for()
            assert page.locator(".alert").is_hidden() and page.get_by_text("Asked for: left").is_visible()


def test_firefox_adds_decides_and_downloads(root, project, tmp_path):
    pytest.importorskip("marionette_driver")
    if not firefox.PROGRAM:
        pytest.skip("needs Firefox")
    (project / "renders/loft.png").unlink()
    render, home = (project / "renders/japandi.png").rename(tmp_path / "japandi.png"), tmp_path / "home"
    home.mkdir()
    with running(root, "--no-browser") as address, firefox.running(home) as fox:

        def found(selector):
            return firefox.waited_for(lambda: fox.find_elements("css selector", selector))[0]

        fox.navigate(address)
        found(".projects a").click()
        found(".room input").send_keys(str(render))
        found("#status a").click()
        found("article.open [data-verdict=PASS]").click()
        firefox.waited_for(
            lambda: found(".progress").text.endswith(" saved") and "not" not in found(".progress").text
        )
        found("a.app").click()
        found("[data-download]").click()
        page = home / "Smith flat.html"
        assert firefox.waited_for(lambda: page.exists() and "Japandi" in page.read_text("utf-8"))
        assert found(".card.good .badge").text == "Accepted" and fox.execute_script(f"return {FITS}")


def test_it_opens_the_browser_at_an_address_with_a_token_of_its_own(root, tmp_path):
    note, program = tmp_path / "opened", tmp_path / "browser"
    program.write_text(f"#!{sys.executable}\nimport sys\nopen({str(note)!r}, 'w').write(sys.argv[1])")
    program.chmod(0o700)
    with running(root, BROWSER=str(program)) as address:
        assert firefox.waited_for(lambda: note.exists() and note.read_text()) == address
    assert address.startswith("http://127.0.0.1:") and len(address.partition("?token=")[2]) == 32


def test_a_wrong_start_gets_one_line(script, root):
    pytest.importorskip("fastapi")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in (
            (["--port", taken.getsockname()[1]], "can't listen on port"),
            (["--reviewer", "nobody"], "is no reviewer"),
            (["--root", root / "none"], "no such folder"),
        ):
            done = script("serve", "--no-browser", "--root", root, *words)
            assert (done.returncode, done.stdout, done.stderr.count("\n")) == (
                2,
                "",
                1,
            ) and cause in done.stderr
