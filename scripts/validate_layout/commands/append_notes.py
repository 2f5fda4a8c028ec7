"""Add saved results to a notes file. A result that is its render's last entry is not added again."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import is_picture_name, parse_json, read_text
from validate_layout.common.outputs import guard_outputs

if TYPE_CHECKING:
    from validate_layout.model.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("notes", type=Path, metavar="NOTES", help="a Markdown file; it is made if missing")
    add(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULT",
        help="diff_NAME_result.json, or the output of --json",
    )
    add("--json", action="store_true", help="print one line of JSON for each result")


def run(args: argparse.Namespace) -> int:
    from validate_layout.present.notes_entry import entry_mark, entry_text
    from validate_layout.present.words import label_of
    from validate_layout.store.notes import NotesFile

    if args.notes.suffix.lower() in (".json", ".jsonl") or is_picture_name(args.notes):
        raise InputError.about(args.notes, "is no notes file; give the notes first, then the results")
    guard_outputs({"NOTES": args.notes}, args.results)
    notes, status, results = NotesFile(args.notes), console.EXIT_OK, []
    for path in args.results:
        try:
            results += _results(path)
        except InputError as error:
            console.tell(f"error: {console.printable(str(error))}")
            status = console.EXIT_ERROR
    newest = {(result.id, result.render): result for result in results}
    for result in results:
        is_outdated = newest[result.id, result.render] is not result
        added = notes.append(
            entry_mark(result),
            entry_text(result, notes.path.parent),
            is_outdated=is_outdated,
        )
        if args.json:
            console.emit({"id": result.id or label_of(result), "notes": str(notes.path), "added": added})
        else:
            print(
                console.printable(f"{label_of(result)}: {'added to' if added else 'already in'} {notes.path}")
            )
    return status


def _results(path: Path) -> "list[Result]":
    from validate_layout.store.exports import load_result, result_from_json

    try:
        lines = [parse_json(line, path) for line in read_text(path).split("\n") if line.strip()]
    except InputError:
        lines = []
    if len(lines) < 2:
        return [load_result(path)]
    results = []
    for line in lines:
        if isinstance(line, dict) and line.get("overall") == "ERROR":
            console.warn(f"{path}: no entry for {line.get('id')}, which could not be judged")
        else:
            results.append(result_from_json(line, path))
    return results
