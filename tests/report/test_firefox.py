"""What differs between browsers: keys and focus, storage, downloads, layout and print."""

import json

import pytest

from tests.report import firefox, scenes
from tests.report.scenes import LOST_DOOR, look, result_in
from validate_layout.run.pages import write_report


def test_both_pages_work_in_firefox(tmp_path):
    keys = pytest.importorskip("marionette_driver.keys").Keys
    if not firefox.PROGRAM:
        pytest.skip("needs Firefox")
    path, home = tmp_path / "page.html", tmp_path / "home"
    results = [
        result_in(tmp_path, "unseen"),
        result_in(tmp_path, "doorless", look(LOST_DOOR), sizes=((600, 400), (900, 600))),
    ]
    write_report(path, results, None, client=False)
    home.mkdir()
    with firefox.running(home) as browser:
        browser.navigate(path.as_uri())
        typed = f"{keys.ENTER}aur{keys.TAB}Too dark{keys.ENTER}"
        browser.actions.sequence("key", "keyboard").send_keys(typed).perform()
        browser.refresh()
        browser.find_element("css selector", ".save").click()
        name = browser.find_element("css selector", ".notice code").text.split()[-1]
        text = firefox.waited_for(lambda: (home / name).exists() and (home / name).read_text("utf-8"))
        (decision,) = json.loads(text)["decisions"]
        assert (decision["render"], decision["verdict"], decision["reason"]) == ("unseen", "FAIL", "Too dark")

        for size in ((1366, 680), (390, 720), (844, 390)):
            firefox.show(browser, path, *size)
            browser.find_element("css selector", "a[title=doorless]").click()
            firefox.waited_for(lambda: browser.find_elements("css selector", "article.open"))
            *pictures, buttons = browser.execute_script(f"return {scenes.LAYOUT}")
            buttons[1] = size[1] if size[0] > 1000 else buttons[1]  # there they stand beside the pictures
            scenes.assert_on_one_screen([*pictures, buttons], *size)

        scenes.assert_wordy_sheets(
            scenes.sheets_of(firefox.printed(browser, scenes.wordy_page(tmp_path)), home)
        )
        (_, first), (sheet, second) = scenes.sheets_of(firefox.printed(browser, path), tmp_path)
        scenes.assert_side_by_side(sheet, 1.5, 1.5)
        assert "Too dark" in first and "The back door is gone." in second
