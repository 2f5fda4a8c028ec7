"""Times a screenshot pair against the classic room check and npm's pixelmatch.

python -m evals.screenshots.speed [--pixelmatch node_modules/.bin/pixelmatch]
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from evals.screenshots.browser import CHANGES, Change, capture, chromium
from evals.screenshots.fixtures import write_textured
from evals.speed.harness import Command, Cost, classic, compare, measure, ratio_table, script

PAGES = {
    "page, one price changed": ("price_changed", (1920, 1080)),
    "page, pushed down": ("page_pushed_down", (1920, 1080)),
    "tall": ("pushed_and_price_changed", (1440, 20_000)),
}


def make_pairs(folder: Path) -> dict[str, tuple[Path, Path]]:
    pairs = {name: (folder / f"{name} old.png", folder / f"{name} new.png") for name in [*PAGES, "textured"]}
    with chromium() as browser:
        for name, (change, size) in PAGES.items():
            capture(browser, pairs[name][0], Change(), size)
            capture(browser, pairs[name][1], CHANGES[change], size)
    write_textured(pairs["textured"], 1920, 1080)
    pairs["textured scene, all different"] = pairs.pop("textured")
    return pairs


def time_pair(old: Path, new: Path, pixelmatch: str | None, repeats: int) -> dict[str, Cost]:
    commands: dict[str, Callable[[Path], Command]] = {
        "ours": lambda out: script("compare_screenshots", old, new, "--out", out),
        "classic": lambda out: classic(old, [new], out),
    }
    if pixelmatch:  # it ends with status 66 where the pictures differ
        words: Command = ["sh", "-c", '"$@"; test $? = 66', "sh", pixelmatch, old, new]
        commands["pixelmatch"] = lambda out: [*words, out / "diff.png"]
    return compare(commands, repeats=repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixelmatch", default=shutil.which("pixelmatch"), help="its command")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pairs = make_pairs(Path(folder))
        tall = measure(script("compare_screenshots", *pairs.pop("tall"), "--out", Path(folder, "out")))
        costs = {name: time_pair(*pair, args.pixelmatch, args.repeats) for name, pair in pairs.items()}
    for baseline in ["classic", *["pixelmatch"] * bool(args.pixelmatch)]:
        print(
            ratio_table({name: (cost["ours"], cost[baseline]) for name, cost in costs.items()}, baseline),
            "\n",
        )
    print(f"1440x20000 page: {tall}")


if __name__ == "__main__":
    main()
