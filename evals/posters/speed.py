"""Times 10,000 box-only layouts against one classic room check at 1536x1024.

python -m evals.posters.speed
"""

import json
import random
import tempfile
from pathlib import Path

from evals.posters.fixtures import random_layout
from evals.screenshots.fixtures import write_textured
from evals.speed.harness import classic, compare, ratio_table, script

LAYOUTS = 10_000


def main() -> None:
    chance = random.Random(0)
    lines = [json.dumps(random_layout(chance)) for _ in range(LAYOUTS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_textured([folder / "room.jpg", folder / "render.png"], 1536, 1024)
        (folder / "all.jsonl").write_text("\n".join(lines))
        (folder / "each").mkdir()
        for index, line in enumerate(lines):
            (folder / "each" / f"{index}.json").write_text(line)
        costs = compare(
            {
                "one JSON Lines file": lambda out: script("eval_posters", folder / "all.jsonl", "--json"),
                "a file for each": lambda out: script("eval_posters", folder / "each", "--json"),
                "classic": lambda out: classic(folder / "room.jpg", [folder / "render.png"], out),
            }
        )
    baseline = costs.pop("classic")
    print(ratio_table({f"{LAYOUTS:,} layouts, {name}": (cost, baseline) for name, cost in costs.items()}))


if __name__ == "__main__":
    main()
