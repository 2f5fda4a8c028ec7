"""Times a 512x512 design of eight layers with five edits against one classic room check at 1536x1024.

python -m evals.layers.speed
"""

import tempfile
from pathlib import Path

from evals.answers import json_lines
from evals.layers.fixtures import five_edits, write_stack
from evals.screenshots.fixtures import write_textured
from evals.speed.harness import classic, compare, ratio_table, script


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_textured([folder / "room.jpg", folder / "render.png"], 1536, 1024)
        stacks = [folder / "predicted", folder / "truth"]
        for path, layers in zip(stacks, five_edits(), strict=True):
            write_stack(path, layers)
        assert len(json_lines("eval_layers", *stacks)[0]["edits_used"]) == 5
        costs = compare(
            {
                "scores": lambda out: script("eval_layers", *stacks, "--json"),
                "scores and pictures": lambda out: script("eval_layers", *stacks, "--out", out),
                "classic": lambda out: classic(folder / "room.jpg", [folder / "render.png"], out),
            },
            repeats=5,
        )
    baseline = costs.pop("classic")
    print(ratio_table({name: (cost, baseline) for name, cost in costs.items()}))


if __name__ == "__main__":
    main()
