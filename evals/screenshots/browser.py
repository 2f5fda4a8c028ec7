"""Real Chromium captures of one page, with changes whose place the browser itself reports.

python -m evals.screenshots.browser FOLDER
"""

import argparse
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

_STYLE = """
body { margin: 0; font: 16px/24px sans-serif; color: #223; background: #f4f5f9 }
header { height: 64px; padding: 0 32px; display: flex; align-items: center; justify-content: space-between;
         color: white; background: linear-gradient(90deg, #1d3557, #457b9d) }
nav { position: absolute; top: 88px; left: 32px; width: 160px; line-height: 36px }
main { margin-left: 200px; padding: 24px 32px }
h1 { margin: 0 0 16px; font-size: 28px; line-height: 40px }
#cards { display: grid; grid-template-columns: repeat(3, 1fr); gap: 24px }
article { height: 232px; padding: 16px; background: white; border-radius: 8px; box-shadow: 0 1px 4px #0003 }
article div { height: 96px; margin-bottom: 12px; border-radius: 4px }
button { width: 120px; height: 36px; margin-bottom: 24px; border: 0; border-radius: 6px; color: white;
         background: #2a9d8f; font: inherit }
#banner { display: none; height: 48px; line-height: 48px; text-align: center; background: #ffe8a3 }
"""
_WORDS = ["oak", "linen", "brass", "walnut", "stone", "wool", "glass", "cane", "ash", "clay", "felt"]


@dataclass(frozen=True)
class Change:
    css: str = ""
    script: str = ""
    watch: str = "body"  # the element that changes
    pixel_ratio: int = 1


def _retext(selector: str, text: str) -> str:
    return f"document.querySelector('{selector}').textContent = '{text}'"


CHANGES = {
    "unchanged": Change(),
    "price_changed": Change(script=_retext("#price4", "$158"), watch="#price4"),
    "button_recoloured": Change("button { background: #e76f51 }", watch="button"),
    "button_moved": Change("button { position: relative; left: 30px; top: 5px }", watch="button"),
    "page_pushed_down": Change("header { margin-bottom: 8px } nav { top: 96px }", watch="main"),
    "column_pushed_down": Change("#cards { margin-top: 12px }", watch="#cards"),
    "pushed_and_price_changed": Change("#cards { margin-top: 12px }", _retext("#price1", "$998"), "#price1"),
    "banner_inserted": Change("#banner { display: block } nav { top: 136px }", watch="#banner"),
    "clock_ticked": Change(script=_retext("#clock", "09:42"), watch="#clock"),
    "double_density": Change(pixel_ratio=2),
}


def page_html(cards: int, css: str = "") -> str:
    def card(index: int) -> str:
        words = " ".join(_WORDS[(index * 7 + step * (index % 10 + 1)) % len(_WORDS)] for step in range(9))
        paint = f"linear-gradient({index * 50}deg, hsl({index * 47} 55% 45%), hsl({index * 47 + 70} 60% 75%))"
        price = f'<span id="price{index}">${120 + 7 * index}</span>'
        text = f"<b>Item {index}</b> {price}<br>{words}"
        return f'<article><div style="background: {paint}"></div>{text}</article>'

    links = "<br>".join(word.capitalize() for word in _WORDS)
    return (
        f"<!doctype html><style>{_STYLE}{css}</style>"
        '<header><b>Furniture</b><span id="clock">09:41</span></header><div id="banner">Free delivery</div>'
        f"<nav>{links}</nav><main><h1>New this week</h1><button>Add all</button>"
        f'<div id="cards">{"".join(map(card, range(cards)))}</div></main>'
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


def capture(browser: Browser, path: Path, change: Change, size: tuple[int, int] = (1000, 700)) -> list[float]:
    """Saves a capture of `size`, and returns the box of the watched element."""
    page = browser.new_page(
        viewport={"width": size[0], "height": min(size[1], 1080)}, device_scale_factor=change.pixel_ratio
    )
    page.set_content(page_html(size[1] // 90 + 3, change.css))
    page.evaluate(change.script or "0")
    box = page.locator(change.watch).bounding_box()
    assert box is not None
    page.screenshot(path=path, full_page=True, clip={"x": 0, "y": 0, "width": size[0], "height": size[1]})
    page.close()
    return [box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]


def capture_all(folder: Path, names: Iterable[str] = CHANGES) -> dict[str, list[float]]:
    """Fills `reference/` and `candidate/`, and returns where each change is."""
    boxes = {}
    with chromium() as browser:
        capture(browser, folder / "page.png", Change())
        (folder / "reference").mkdir(exist_ok=True)
        for name in names:
            shutil.copy(folder / "page.png", folder / "reference" / f"{name}.png")
            boxes[name] = capture(browser, folder / "candidate" / f"{name}.png", CHANGES[name])
    return boxes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print(json.dumps(capture_all(parser.parse_args().folder)))
