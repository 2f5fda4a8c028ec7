"""Score a layer decomposition against the true layers, as LayerD does."""

import argparse
from functools import partial
from pathlib import Path

from validate_layout.common.batch import add_jobs_option

PAPER_SHORT_SIDE = 512


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "predicted",
        type=Path,
        metavar="PREDICTED_DIR",
        help="RGBA layers from back to front, or a folder for each design",
    )
    add("truth", type=Path, metavar="TRUTH_DIR", help="the true layers, laid out alike")
    add("--max-edits", type=partial(_whole_number, 0, 1000), default=5, metavar="N", help="default: 5")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="write LayerD's result files, the matched layers and the curve",
    )
    add("--no-images", action="store_true", help="write no pictures")
    add_jobs_option(parser)
    add("--json", action="store_true", help="print one line of JSON for each design")
    add = parser.add_argument_group("preparation (by default, layers are scored as given)").add_argument
    add(
        "--paper",
        action="store_true",
        help=f"--short-side {PAPER_SHORT_SIDE} --skip-transparent --text-apart",
    )
    add("--short-side", type=partial(_whole_number, 1, 8192), metavar="PIXELS", help="scale both stacks")
    add("--skip-transparent", action="store_true", help="leave out layers that are nowhere opaque")
    add("--text-apart", action="store_true", help='score apart the layers with the word "text" in their name')
    add("--text-names", metavar="GLOB", help="score apart the layers whose file name matches this instead")


def run(args: argparse.Namespace) -> int:
    from validate_layout.extras.layers.evaluate import Settings
    from validate_layout.extras.layers.run import score_folders
    from validate_layout.extras.layers.stacks import Preparation

    preparation = Preparation(
        short_side=args.short_side or (PAPER_SHORT_SIDE if args.paper else None),
        skip_transparent=args.skip_transparent or args.paper,
        text_apart=args.text_apart or args.paper or bool(args.text_names),
        text_names=args.text_names,
    )
    settings = Settings(preparation, args.max_edits, args.out, not args.no_images)
    return score_folders(args.predicted, args.truth, settings, args.jobs, args.json)


def _whole_number(least: int, most: int, text: str) -> int:
    if not text.isdecimal() or not least <= int(text) <= most:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
    return int(text)
