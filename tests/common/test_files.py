import csv
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import pytest

from validate_layout import InputError
from validate_layout.common import files
from validate_layout.common.tables import parse_table, write_table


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
    text = 'Title\n\nA;My B;\n1;"x;\ny"\n;;\nA;My B;\n2\n'
    rows = [(row.line, row.cells) for row in parse_table(tmp_path / "t.csv", text, ["a", "my_b"])]
    assert rows == [(4, {"a": "1", "my_b": "x;\ny"}), (8, {"a": "2", "my_b": ""})]


def test_written_text_is_never_a_formula(tmp_path):
    cells = ["=A1", " @x", "-1+2", -1.5, None, 'a,"b"']
    write_table(tmp_path / "t.csv", ["v", "w"], [{"v": cell} for cell in cells])
    rows = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert [row["v"] for row in rows] == ["'=A1", "' @x", "'-1+2", "-1.5", "", 'a,"b"']


TEXTS = ["reference,render\r\ncafé.jpg,Größe ÄÖÜ.png", '{"a": "5° off – “it’s” €3"}', "x" * 300_000 + "é"]


@pytest.mark.parametrize("text", TEXTS, ids=["table", "punctuation", "late accent"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_and_can_be_added_to_as_people_save_it(tmp_path, text, encoding):
    data = text.encode(encoding)
    (tmp_path / "a").write_bytes(data)
    assert files.read_text(tmp_path / "a") == text.replace("\r", "")
    assert (data + "more".encode(files.encoding_of(data))).decode(encoding) == text + "more"


@pytest.mark.parametrize("text", ["é", "café", "5° off"])
def test_short_text_in_an_old_code_page(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode("cp1252"))
    assert (files.read_text(tmp_path / "a"), files.encoding_of(text.encode("cp1252"))) == (text, "ascii")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1" * 5000, "too large"),
        ("[" + "1" * 400 + "]", "too large"),
        ('{"a": -1e999}', "too large"),
        ("[" * 100_000, "too deeply"),
        ("[" * 500 + "]" * 500, "too deeply"),
        ("{\n,}", "at line 2"),
    ],
    ids=range(6),
)
def test_unusable_json_gets_one_line(text, cause):
    with pytest.raises(InputError, match=f"^a.json: .*{cause}"):
        files.parse_json(text, "a.json")


def test_a_value_of_the_wrong_type_is_named_by_its_field():
    @dataclass
    class Plan:
        widths: list[float]

    assert files.convert({"widths": [1]}, Plan, "a.json") == Plan([1.0])
    with pytest.raises(InputError, match=r"^a.json: widths\[1\]: expected float, got str$"):
        files.convert({"widths": [1, "2"]}, Plan, "a.json")


def test_a_remembered_hash_ends_with_a_rewrite_that_keeps_the_size_and_the_time(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SETTLED_SECONDS", -1)
    path, hashes = tmp_path / "a.png", []
    for content in (b"one", b"two"):
        time.sleep(0.02)  # past a tick of the file system's clock
        path.write_bytes(content)
        os.utime(path, (0, 0))
        hashes.append(files.content_hash(path))
    assert hashes[0] != hashes[1]
