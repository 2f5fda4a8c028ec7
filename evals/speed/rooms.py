"""The full offline verdict with all its pictures, against the classic recipe.

python -m evals.speed.rooms [--repeats N] [--only pair|4k|batch]
"""

import argparse
import tempfile
from pathlib import Path

from evals.speed.harness import Cost, classic, compare, ratio_table, script
from evals.speed.pictures import room_and_renders

WORK = {
    "pair": ("one 1536×1024 pair", (1536, 1024), 1),
    "4k": ("one 3840×2160 pair", (3840, 2160), 1),
    "batch": ("20 renders of one reference, 1536×1024", (1536, 1024), 20),
}


def costs(size: tuple[int, int], count: int, repeats: int) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        reference, *renders = room_and_renders(Path(folder), size, count)
        found = compare(
            {
                "ours": lambda out: script("validate", reference, *renders, "--offline", "--out", out),
                "classic": lambda out: classic(reference, renders, out),
            },
            repeats=repeats,
            warm_up=count == 1,
        )
    return found["ours"], found["classic"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=WORK, action="append")
    args = parser.parse_args()
    chosen = [WORK[name] for name in args.only or WORK]
    print(ratio_table({title: costs(size, count, args.repeats) for title, size, count in chosen}))


if __name__ == "__main__":
    main()
