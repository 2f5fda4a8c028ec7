import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from validate_layout.present.report.disclosure import labelled_jpeg


@pytest.mark.parametrize("size", [(900, 600), (400, 1600), (1600, 100)])
def test_the_label_is_whole_and_the_rest_is_untouched(size):
    copy = np.asarray(
        Image.open(io.BytesIO(labelled_jpeg(Image.new("RGB", size, (128, 128, 128))))).convert("L")
    )
    assert copy.shape == size[::-1] and copy.max() > 240 and copy.min() < 40
    marked = np.abs(copy.astype(int) - 128) > 20
    assert not (marked[:, -1].any() or marked[0].any()) and 0.005 < marked.mean() < 0.1


def test_copies_are_written_again_and_never_taken_for_renders(validate, project):
    for _ in range(2):
        run = validate("--disclose", project / "renders/out", "--json")
        assert (run.status, [result["id"] for result in run.results]) == (1, ["japandi", "loft"])
        assert "no labelled copy of loft" in run.err
    assert [path.name for path in (project / "renders/out").iterdir()] == ["japandi.disclosed.jpg"]


def test_no_file_of_the_users_is_replaced(validate):
    theirs = Path("out/japandi.disclosed.jpg")
    theirs.parent.mkdir()
    Image.new("RGB", (80, 80)).save(theirs)
    before = theirs.read_bytes()
    run = validate("japandi", "--disclose", "out")
    assert (run.status, theirs.read_bytes()) == (2, before) and "no copy of ours" in run.err
    assert "--disclose takes a folder" in validate("--disclose", theirs).err
