"""Counts false moves in tables whose prices were edited, and missed ones in tables where something moved.

python -m evals.screenshots.moves [--tables N] [--seed N]
"""

import argparse
import io
import random
from collections import Counter
from collections.abc import Callable

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from evals.screenshots.browser import chromium
from validate_layout.common.arrays import Pixels
from validate_layout.extras.screenshots.regions import find_differences

Price = Callable[[random.Random], str]
PRICES: dict[str, Price] = {
    "any price": lambda chance: f"${chance.randrange(10 ** chance.randint(1, 4))}.00",
    "a few prices that recur": lambda chance: f"${chance.choice([9, 19, 29, 49, 99, 149, 199])}.99",
    "thousands and a unit": lambda chance: f"{chance.randrange(10 ** chance.randint(3, 6)):,} €",
    "single digits": lambda chance: str(chance.randrange(10)),
}
MOVES = {
    "table pushed down": ("table { margin-top: 23px }", (0, 23)),
    "one price nudged": ("#c7 { position: relative; left: 3px }", (3, 0)),
    "link moved": ("a { position: relative; left: 150px }", (150, 0)),
    "icon nudged": ("i { position: relative; top: 2px }", (0, 2)),
    "button moved": ("button { position: relative; left: 40px; top: 4px }", (40, 4)),
    "buttons swapped": ("button { order: 1 } button + button { order: 0 }", (100, 0)),
}
LOOKS = [
    "",
    "td { border: 1px solid #888; padding: 1px 3px }",
    "td { border-bottom: 1px solid #ccc } tr:nth-child(odd) { background: #eef }",
    "body { background: #123; color: #eee } td { font-weight: bold }",
]


def capture(page: Page, cells: list[str], style: str) -> Pixels:
    spans = [f'<td><span id="c{index}">{text}</span>' for index, text in enumerate(cells)]
    rows = "".join(f"<tr><td>Order {row + 1}{''.join(spans[3 * row : 3 * row + 3])}" for row in range(8))
    page.set_content(
        "<style>table { border-collapse: collapse; width: 560px } td { padding: 6px 12px }"
        f"button {{ width: 90px }} {style}</style><p><i>★</i> Favourites<p><a>See all orders</a>"
        '<p style="display: flex; gap: 10px; margin-bottom: 0">'
        "<button>Save</button><button>Cancel</button></p>"
        f"<table>{rows}</table>"
    )
    return np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGBA"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    wrong: Counter[str] = Counter()
    with chromium() as browser:
        pages = [
            browser.new_page(viewport={"width": 640, "height": 520}, device_scale_factor=density)
            for density in (1, 2)
        ]
        for _ in range(args.tables):
            page, font = chance.choice(pages), chance.choice(["sans-serif", "serif", "monospace"])
            style = f"body, table {{ font: {chance.randint(12, 17)}px {font} }} {chance.choice(LOOKS)}"
            style += f" td + td {{ text-align: {chance.choice(['left', 'right'])}; width: 110px }}"
            for name, price in PRICES.items():
                cells = [price(chance) for _ in range(24)]
                edits = {index: price(chance) for index in chance.sample(range(24), chance.randint(1, 8))}
                old = capture(page, cells, style)
                new = capture(page, [edits.get(index, text) for index, text in enumerate(cells)], style)
                wrong[f"false move, {name}"] += bool(find_differences(old, new).shifts)
            cells = [PRICES["any price"](chance) for _ in range(24)]
            old = capture(page, cells, style)
            for name, (change, offset) in MOVES.items():
                shifts = find_differences(old, capture(page, cells, style + change)).shifts
                density = pages.index(page) + 1
                wrong[f"missed, {name}"] += offset not in [(s.dx / density, s.dy / density) for s in shifts]
    for name, count in wrong.items():
        print(f"{name}: {count} of {args.tables}")


if __name__ == "__main__":
    main()
