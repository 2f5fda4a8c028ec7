"""Tell whether a capture shows anything. Its flags are reasons to look, never gates."""

import argparse
from pathlib import Path

from validate_layout.common.batch import add_jobs_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="IMAGE_OR_DIR")
    parser.add_argument("--out", type=Path, metavar="DIR", help="also write scene-metrics.json there")
    add_jobs_option(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each picture")


def run(args: argparse.Namespace) -> int:
    from validate_layout.extras.screenshots.run import Options, measure_all

    return measure_all(args.paths, args.out, Options("json" if args.json else "text", jobs=args.jobs))
