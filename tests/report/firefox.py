"""Debian's Firefox, which Playwright can't drive."""

import base64
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = """
user_pref("marionette.port", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", "{}");
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("remote.prefs.recommended", true);
"""


def waited_for(condition):
    end = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.1)
    return found


@contextmanager
def running(folder):
    """With its home, its profile and its downloads in `folder`, on a port that it chooses itself."""
    from marionette_driver.marionette import Marionette

    (folder / "user.js").write_text(PREFERENCES.format(folder.as_posix()))
    process = subprocess.Popen(
        [PROGRAM, "--headless", "--marionette", "--no-remote", "--offline", "--profile", folder],
        env={"PATH": os.environ["PATH"], "HOME": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        port = folder / "MarionetteActivePort"
        browser = Marionette(port=int(waited_for(lambda: port.exists() and port.read_text())))
        browser.start_session()
        browser.set_window_rect(width=1400, height=900)
        yield browser
        browser.delete_session()
    finally:
        process.terminate()
        process.wait()


def show(browser, path, width, height):
    """In a frame, since a window can't be as narrow as a phone. Returns after the page has loaded."""
    frame = path.with_name("frame.html")
    frame.write_text(
        f'<body style="margin:0"><iframe src="{path.name}" style="border:0" width={width} height={height}>'
    )
    browser.switch_to_frame()
    browser.navigate(frame.as_uri())
    browser.switch_to_frame(0)


def printed(browser, path):
    """As a PDF, on A4."""
    browser.switch_to_frame()
    browser.navigate(path.as_uri())
    paper = {"page": {"width": 21.0, "height": 29.7}, "orientation": "landscape", "shrinkToFit": False}
    return base64.b64decode(browser._send_message("WebDriver:Print", paper, key="value"))
