"""Add saved results to a notes file. A result that is there already is not added again."""

import argparse
import json
from pathlib import Path

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name, read_text
from validate_layout.present.notes_entry import append_entry, name_of
from validate_layout.run.request import Result
from validate_layout.store.notes import NotesFile
from validate_layout.store.results import checked, load_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notes", type=Path, metavar="NOTES", help="a Markdown file; it is made if missing")
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULT",
        help="diff_NAME_result.json, or the output of --json",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each result")


def run(args: argparse.Namespace) -> int:
    if args.notes.suffix.lower() in (".json", ".jsonl") or is_picture_name(args.notes):
        raise InputError.about(args.notes, "is no notes file; give the notes first, then the results")
    notes = NotesFile(args.notes)
    status = console.EXIT_OK
    for path in args.results:
        try:
            for result in _results(path):
                _append(notes, path, result, as_json=args.json)
        except InputError as error:
            console.tell(f"error: {console.printable(str(error))}")
            status = console.EXIT_ERROR
    return status


def _results(path: Path) -> list[Result]:
    try:
        lines = [json.loads(line) for line in read_text(path).split("\n") if line.strip()]
    except (json.JSONDecodeError, RecursionError):
        lines = []
    if len(lines) < 2:
        return [load_result(path)]
    errors = [line for line in lines if isinstance(line, dict) and line.get("overall") == "ERROR"]
    for line in errors:
        console.warn(f"{path}: no entry for {name_of(line)}, which could not be judged")
    return [checked(path, line) for line in lines if line not in errors]


def _append(notes: NotesFile, path: Path, result: Result, *, as_json: bool) -> None:
    try:
        added = append_entry(notes, result)
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError.about(path, f"not a whole result ({error} is missing or wrong)") from None
    if as_json:
        console.emit({"id": name_of(result), "notes": str(notes.path), "added": added})
    else:
        print(console.printable(f"{name_of(result)}: {'added to' if added else 'already in'} {notes.path}"))
