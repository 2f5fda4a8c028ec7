import csv
import os
import subprocess
import sys

import pytest

from validate_layout import InputError
from validate_layout.common import files
from validate_layout.common.tables import read_table, write_table


def test_a_failed_write_keeps_the_old_file_and_leaves_no_part(tmp_path):
    def chunks():
        yield b"new"
        raise OSError(28, "No space left on device")

    files.write_bytes(tmp_path / "a", b"old")
    with pytest.raises(InputError, match="No space left"):
        files.write_chunks(tmp_path / "a", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix", reason="asks whether a process lives")
def test_only_the_parts_of_dead_writers_are_cleared(tmp_path):
    dying = "files.write_chunks(Path(sys.argv[1]), map(os._exit, [0]))"
    code = f"import os, sys; from pathlib import Path; from validate_layout.common import files; {dying}"
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a"], env={"PYTHONPATH": os.pathsep.join(sys.path)}
    )
    (abandoned,) = tmp_path.iterdir()
    (tmp_path / ".download.part").touch()

    def chunks():
        files.remove_abandoned_parts(tmp_path)
        yield b"whole"

    files.write_chunks(tmp_path / "b", chunks())
    assert abandoned.suffix == ".part"
    assert sorted(path.name for path in tmp_path.iterdir()) == [".download.part", "b"]


def test_a_table_knows_each_rows_line(tmp_path):
    (tmp_path / "t.csv").write_text('Title\n\nA;My B;\n1;"x;\ny"\n;;\nA;My B;\n2\n')
    rows = [(row.line, row.cells) for row in read_table(tmp_path / "t.csv", ["a", "my_b"])]
    assert rows == [(4, {"a": "1", "my_b": "x;\ny"}), (8, {"a": "2", "my_b": ""})]


def test_written_text_is_never_a_formula(tmp_path):
    cells = ["=A1", " @x", "-1+2", -1.5, None, 'a,"b"']
    write_table(tmp_path / "t.csv", ["v", "w"], [{"v": cell} for cell in cells])
    rows = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert [row["v"] for row in rows] == ["'=A1", "' @x", "'-1+2", "-1.5", "", 'a,"b"']
