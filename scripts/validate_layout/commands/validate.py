"""Judge whether renders keep the layout of the room in a reference photo.

Exit status: 0 all PASS, 1 any FAIL, 3 any REVIEW and no FAIL, 2 a wrong call or an unusable input.
"""

import argparse
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from validate_layout.rooms.output import summary
from validate_layout.rooms.output.notes import append_entry
from validate_layout.rooms.output.notes_file import NotesFile
from validate_layout.rooms.pipeline import validate_pairs
from validate_layout.rooms.project import Project, find_project
from validate_layout.rooms.read.folders import loose_pairs
from validate_layout.rooms.read.ignore import parse_region, read_mask
from validate_layout.rooms.read.pairs_file import read_pairs
from validate_layout.rooms.read.project_pairs import project_pairs, with_ignored
from validate_layout.rooms.request import GATES, Options, Outcome, Pair, Unusable
from validate_layout.shared import console
from validate_layout.shared.batch import add_jobs_option
from validate_layout.shared.errors import InputError
from validate_layout.shared.files import absolute, is_picture_name
from validate_layout.shared.tables import write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s REFERENCE RENDER... [options]\n"
        "       %(prog)s --project NAME [--reference FILE] [RENDER...] [options]\n"
        "       %(prog)s --pairs FILE [options]"
    )
    add = parser.add_argument_group("what to judge").add_argument
    add("pictures", nargs="*", type=Path, metavar="FILE", help="the reference, then renders or their folders")
    add("--project", metavar="NAME", help="judge the renders of projects/NAME, and add to its notes.md")
    add("--root", type=Path, metavar="DIR", help="the folder that holds projects/ (default: the current one)")
    add(
        "--reference", type=Path, metavar="FILE", help="the room's photo (default: the one that matches best)"
    )
    add("--pairs", type=Path, metavar="FILE", help="JSON Lines or CSV with reference, render and maybe id")

    add = parser.add_argument_group("how to judge").add_argument
    add("--gate", choices=GATES, default="layout", help="which verdict is the overall one (default: layout)")
    add(
        "--threshold",
        type=float,
        metavar="X",
        help="the least SSIM; under the layout gate, an added condition",
    )
    add("--img2img", action="store_true", help="the SSIM gate passes from 0.55, not 0.70")
    add("--keep-furniture", action="store_true", help="furniture that moved counts too")
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="X0,Y0,X1,Y1|MASK",
        help="allow change in this box (fractions of the reference) or where this picture is white; "
        "repeatable, and a project remembers it for the room",
    )
    add("--forget-ignore", action="store_true", help="forget what the project remembers of --ignore")
    add("--offline", action="store_true", help="send no picture anywhere")

    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, metavar="DIR", help="the folder for diff_* files (default: beside each render)")
    add("--no-images", action="store_true", help="write no pictures")
    add("--json", action="store_true", help="print one line of JSON for each render")
    add("--csv", type=Path, metavar="FILE", help="also write a table for a spreadsheet")

    batches = parser.add_argument_group("batches")
    add_jobs_option(batches)
    batches.add_argument("--force", action="store_true", help="redo what has a saved result")
    batches.add_argument("--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def run(args: argparse.Namespace) -> int:
    options = Options(
        args.gate, args.threshold, args.img2img, args.keep_furniture, not args.no_images, args.force
    )
    _check_call(args)
    # We keep the cores busy with whole pairs. OpenCV's own threads would spin on them, waiting for work.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    # With a heap for each thread, as glibc makes them, a worker's memory creeps up over a long batch.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    project = None if args.project is None else find_project(args.project, args.root)
    pairs = _pairs(args, project)
    # Renders named one by one are answered in that order; a long list, as each finishes.
    ordered = not args.pairs and not any(path.is_dir() for path in args.pictures)
    outcomes = validate_pairs(pairs, options, jobs=args.jobs, dask_address=args.dask, ordered=ordered)
    return _deliver(outcomes, args, NotesFile(project.notes) if project else None)


def _check_call(args: argparse.Namespace) -> None:
    if args.pairs and (args.pictures or args.reference or args.project is not None):
        raise InputError(
            "--pairs names all the pictures, so it takes no other files, --reference or --project"
        )
    if args.project is None:
        if args.forget_ignore:
            raise InputError("--forget-ignore needs --project")
        if not args.pairs and len(args.pictures) + bool(args.reference) < 2:
            raise InputError("give REFERENCE RENDER..., or --project NAME, or --pairs FILE; see --help")
    if args.out and args.out.exists() and not args.out.is_dir():
        raise InputError.about(args.out, "is a file, and --out takes a folder")
    if args.csv and args.csv.is_dir():
        raise InputError.about(args.csv, "is a folder, and --csv takes a file")
    if args.csv and args.csv.exists():
        inputs = filter(None, [args.pairs, args.reference, *args.pictures])
        if is_picture_name(args.csv) or any(path.exists() and path.samefile(args.csv) for path in inputs):
            raise InputError.about(args.csv, "--csv would overwrite this input; give it another name")


def _pairs(args: argparse.Namespace, project: Project | None) -> list[Pair | Unusable]:
    out = absolute(args.out) if args.out else None
    regions = tuple(parse_region(text, project.find_mask if project else absolute) for text in args.ignore)
    for region in regions:
        if isinstance(region, Path):
            read_mask(region)  # a bad mask is a wrong call, and must not be remembered
    if project:
        reference = project.find_reference(args.reference) if args.reference else None
        pairs = project_pairs(project, args.pictures, reference, out=out, jobs=args.jobs)
        return with_ignored(project, pairs, regions, forget=args.forget_ignore)
    if args.pairs:
        pairs = read_pairs(args.pairs, out)
    else:
        reference, *renders = [args.reference, *args.pictures] if args.reference else args.pictures
        pairs = loose_pairs(reference, renders, out)
    return [replace(pair, ignore=regions) if regions and isinstance(pair, Pair) else pair for pair in pairs]


def _deliver(outcomes: Iterable[Outcome], args: argparse.Namespace, notes: NotesFile | None) -> int:
    """Print, note and count each outcome as it comes."""
    tally = summary.Tally()
    rows = []
    notes_problem = None
    try:
        for outcome in outcomes:
            tally.add(outcome)
            if notes and outcome.result["overall"] != "ERROR":
                try:
                    append_entry(notes, outcome.result)
                except InputError as error:  # the verdicts still print, and the next run adds the entries
                    notes_problem = error
            _show(outcome, as_json=args.json)
            if args.csv:
                rows.append(summary.csv_row(outcome.result))
    except KeyboardInterrupt:
        console.tell(f"\n{tally}. These are saved: run the same command to go on.")
        raise
    if tally.verdicts != {"ERROR": 1}:
        (console.tell if args.json else print)(str(tally))
    if args.csv:
        write_table(args.csv, summary.CSV_COLUMNS, rows)
    if notes_problem:
        raise notes_problem
    return console.exit_status(tally.verdicts)


def _show(outcome: Outcome, *, as_json: bool) -> None:
    result = outcome.result
    for remark in outcome.remarks:
        console.tell(console.printable(remark))
    for warning in result.get("warnings", ()):
        console.warn(warning)
    if as_json:
        console.emit(result)
    elif result["overall"] == "ERROR":
        console.tell(f"ERROR   {console.printable(result['error'])}")
    else:
        print(summary.describe(outcome), flush=True)
