from pathlib import Path

import pytest

from validate_layout.common.png import write_png


@pytest.fixture
def compare(command):
    """Writes `old/ID.png` and `new/ID.png` for each pair, and compares the folders into `out/`."""

    def run(*words, **pairs):
        for id, sides in pairs.items():
            for folder, pixels in zip(("old", "new"), sides, strict=True):
                write_png(Path(folder, f"{id}.png"), pixels)
        return command("compare_screenshots", "old", "new", "--out", "out", *words)

    return run
