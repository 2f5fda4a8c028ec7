"""Score poster layouts as RALF does, and say which elements break which design principle."""

import argparse
from pathlib import Path

from validate_layout.common.batch import add_jobs_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "layouts",
        nargs="+",
        type=Path,
        metavar="LAYOUT",
        help="our JSON, PKU's CSV, CGL's JSON, Crello records, or a folder",
    )
    add(
        "--background",
        type=Path,
        metavar="FILE_OR_DIR",
        help="in a folder, pictures are named after the layouts' ids",
    )
    add(
        "--saliency",
        type=Path,
        action="append",
        default=[],
        metavar="FILE_OR_DIR",
        help="several merge by their maximum",
    )
    add("--poster", type=Path, metavar="FILE_OR_DIR", help="the rendered poster, for a review")
    add(
        "--protocol",
        choices=("ralf", "ralf-padded"),
        default="ralf",
        help="ralf-padded keeps the padding that lowers Ali in RALF's batch run",
    )
    add("--out", type=Path, metavar="DIR", help="write marked pictures, results, scores.csv and summary.json")
    add("--no-images", action="store_true", help="write no pictures")
    add_jobs_option(parser)
    add("--json", action="store_true", help="print one line of JSON for each layout")


def run(args: argparse.Namespace) -> int:
    from validate_layout.extras.posters.evaluate import Settings
    from validate_layout.extras.posters.model import Layout
    from validate_layout.extras.posters.read import picture_finder, read_layouts
    from validate_layout.extras.posters.run import score_all

    with_pictures = picture_finder(args.background, args.saliency, args.poster)
    records = [
        with_pictures(record) if isinstance(record, Layout) else record
        for path in args.layouts
        for record in read_layouts(path)
    ]
    settings = Settings(args.protocol, args.out, not args.no_images)
    return score_all(records, args.layouts, settings, args.jobs, args.json)
