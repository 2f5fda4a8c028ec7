"""Edits words in paragraphs that Chromium draws, and counts the pairs whose changes are told exactly.

python -m evals.screenshots.words [--pages N] [--seed N] [--keep FOLDER]
"""

import argparse
import io
import random
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from evals.screenshots.browser import chromium
from validate_layout.common.arrays import Pixels
from validate_layout.common.png import write_png
from validate_layout.extras.screenshots.boxes import Box
from validate_layout.extras.screenshots.regions import MINOR_KINDS, find_differences

TEXT = (
    "Our workshop builds every table to order, so delivery takes about 6 weeks. If the oak arrives "
    "scratched, write to us within 30 days and we will collect it at no cost. Oil the top twice a year, "
    "keep it away from radiators, and wipe up spills quickly. A frame is covered for 10 years, but fabric "
    "and glass are not."
)
NEW_WORDS = ["fourteen", "an", "immediately", "£1,250", "Tuesday", "six"]
LOOK_ALIKES = str.maketrans("aeoclnhrti3061,.", "ocaeihbnfl8687.,")
LOOKS = [
    "",
    "body { background: #123; color: #eee }",
    "body { color: #667 } p { border: 1px solid; padding: 1em }",
]
CASES = ["replaced", "inserted", "deleted", "replaced in moved content", "replaced, and a letter further on"]


def capture(page: Page, words: list[str], marked: list[int], style: str) -> tuple[Pixels, list[Box]]:
    """The picture, and the box of each marked word."""
    text = " ".join(f"<span>{word}</span>" if index in marked else word for index, word in enumerate(words))
    page.set_content(f"<style>{style}</style><h2>Care</h2><p>{text}</p><h2>Again</h2><p>{TEXT[::-1]}</p>")
    density = page.evaluate("devicePixelRatio")
    found = filter(None, (span.bounding_box() for span in page.locator("span").all()))
    corners = [(box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]) for box in found]
    boxes = [Box(*(round(density * side) for side in each)) for each in corners]
    return np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGBA")), boxes


def edited(case: str, chance: random.Random) -> tuple[list[str], list[int]]:
    words, index = TEXT.split(), chance.randrange(1, 40)
    new = [] if case == "deleted" else [chance.choice(NEW_WORDS)]
    words[index : index + (case != "inserted")] = new
    if "letter" not in case:
        return words, [index]
    later = next(at for at in range(index + 3, len(words)) if words[at].translate(LOOK_ALIKES) != words[at])
    word = words[later]
    at = chance.choice([at for at, letter in enumerate(word) if ord(letter) in LOOK_ALIKES])
    words[later] = word[:at] + word[at].translate(LOOK_ALIKES) + word[at + 1 :]
    return words, [index, later]


def outcome(old: Pixels, new: Pixels, boxes: list[Box], side: int) -> str:
    """`boxes` are the edited words, in the reference if `side` is 0."""
    found = find_differences(old, new)
    changes = [each.places[side] for each in found.regions if each.kind not in ("moved", *MINOR_KINDS)]
    if not all(any(not box.grown(box.height).within(each).empty for each in changes) for box in boxes):
        return "lost"
    tight = all(each.width < max(box.width + 8 * box.height for box in boxes) for each in changes)
    return (
        "exact" if tight and len(changes) == len(boxes) and not any(s.dx for s in found.shifts) else "noisy"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="saves the pairs there")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    counts: dict[str, Counter[str]] = {case: Counter() for case in CASES}
    with chromium() as browser:
        pages = [
            browser.new_page(viewport={"width": 800, "height": 600}, device_scale_factor=density)
            for density in (1, 2)
        ]
        for number in range(args.pages):
            page, font = pages[number % 2], chance.choice(["sans-serif", "serif", "monospace"])
            align = chance.choice(["left", "left", "center", "justify"])
            style = f"body {{ font: {chance.randint(13, 18)}px/{chance.choice([1.3, 1.5, 1.7])} {font} }}"
            style += (
                f"p {{ width: {chance.randint(340, 720)}px; text-align: {align} }} {chance.choice(LOOKS)}"
            )
            old, _ = capture(page, TEXT.split(), [], style)
            for index, case in enumerate(CASES):
                move = "body { padding-top: 37px }" * ("moved" in case)
                words, marked = edited(case, chance)
                new, boxes = capture(page, words, marked, style + move)
                if case == "deleted":
                    boxes = capture(page, TEXT.split(), marked, style)[1]
                counts[case][told := outcome(old, new, boxes, int(case != "deleted"))] += 1
                for side, pixels in (("reference", old), ("candidate", new)) if args.keep else ():
                    write_png(args.keep / side / f"{number}-{index}-{told}.png", pixels)
    for case, count in counts.items():
        print(f"{case}: {count['exact']} exact, {count['noisy']} noisy, {count['lost']} lost")


if __name__ == "__main__":
    main()
