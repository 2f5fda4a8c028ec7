"""The full offline verdict with all its pictures, against the classic recipe.

python -m evals.speed.rooms [--repeats N] [--only pair|4k|batch|profile]
"""

import argparse
import tempfile
from pathlib import Path

from evals.speed.harness import Command, Cost, cache_in, classic, compare, measure, ratio_table, script
from evals.speed.pictures import room_and_renders

WORK = {
    "pair": ("one 1536×1024 pair", (1536, 1024), 1),
    "4k": ("one 3840×2160 pair", (3840, 2160), 1),
    "batch": ("20 renders of one reference, 1536×1024", (1536, 1024), 20),
    "profile": ("a changed profile on a measured 1536×1024 pair, no pictures", (1536, 1024), 1),
}


def costs(work: str, repeats: int) -> tuple[Cost, Cost]:
    _, size, count = WORK[work]
    with tempfile.TemporaryDirectory() as folder:
        reference, *renders = room_and_renders(Path(folder), size, count)

        def ours(out: Path) -> Command:
            command = script("validate", reference, *renders, "--offline", "--out", out)
            if work != "profile":
                return command
            measure([*command, "--no-images"], env=cache_in(out))
            return [*command, "--no-images", "--profile", "listing"]

        found = compare(
            {"ours": ours, "classic": lambda out: classic(reference, renders, out)},
            repeats=repeats,
            warm_up=count == 1,
        )
    return found["ours"], found["classic"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=WORK, action="append")
    args = parser.parse_args()
    print(ratio_table({WORK[work][0]: costs(work, args.repeats) for work in args.only or WORK}))


if __name__ == "__main__":
    main()
