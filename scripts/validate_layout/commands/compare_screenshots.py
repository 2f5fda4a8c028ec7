"""Locate the differences between two screenshots, or two folders of them. It never names a winner.

Without REFERENCE and CANDIDATE it stands in for visual-parity-diff.mjs, and reads REFERENCE_DIR,
CANDIDATE_DIR, OUT_DIR, REPORT_ORDER, CROPS_JSON and REPO_ROOT from the environment.
"""

import argparse
import os
from pathlib import Path

from validate_layout.common.batch import add_jobs_option
from validate_layout.common.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", nargs="?", type=Path, help="the earlier picture, or a folder")
    add("candidate", nargs="?", type=Path, help="the new picture, or a folder with the same names")
    add("--out", type=Path, metavar="DIR", help="for pictures and results (default: visual-diff)")
    add("--crops", type=Path, metavar="FILE", help="labelled crops by id, scored beside the full frame")
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="X0,Y0,X1,Y1|FILE",
        help="an area to leave out of every pair, or a file of areas written like crops; may be repeated",
    )
    add("--overlap", action="store_true", help="where sizes differ, compare the common top left area")
    add("--previous", type=Path, metavar="REPORT", help="quote the distances of this earlier report")
    add("--target", metavar="TEXT", help="what the picture should show; a review packet passes it on")
    add("--report", type=Path, metavar="FILE.html", help="also write one page with a slider for each pair")
    add("--no-images", action="store_true", help="write no pictures")
    add_jobs_option(parser)
    add("--json", action="store_true", help="print one line of JSON for each pair")


def run(args: argparse.Namespace) -> int:
    from validate_layout.extras.screenshots.compare import Settings
    from validate_layout.extras.screenshots.run import Options, compare_all, measure_all

    as_upstream = args.reference is None
    root = _upstream_root() if as_upstream else Path()

    def from_environment(name: str) -> Path | None:
        return root / os.environ[name] if os.environ.get(name) else None

    reference = from_environment("REFERENCE_DIR") if as_upstream else args.reference
    candidate = from_environment("CANDIDATE_DIR") if as_upstream else args.candidate
    if candidate is None:
        raise InputError(
            "give REFERENCE and CANDIDATE, or set CANDIDATE_DIR; for one picture use scene-metrics"
        )
    out = args.out or from_environment("OUT_DIR") or root / "visual-diff"
    options = Options(
        style="json" if args.json else "upstream" if as_upstream else "text",
        root=root,
        order=[id.strip() for id in os.environ.get("REPORT_ORDER", "").split(",") if id.strip()],
        jobs=args.jobs,
        crops=args.crops or from_environment("CROPS_JSON"),
        ignore=args.ignore,
        previous=args.previous,
        target=args.target,
        html=args.report,
    )
    if reference is None:
        if not candidate.exists():
            raise InputError.about(candidate, "no such folder")
        return measure_all([candidate], out, options)
    return compare_all(reference, candidate, Settings(out, not args.no_images, args.overlap), options)


def _upstream_root() -> Path:
    """Where upstream starts relative paths."""
    if os.environ.get("REPO_ROOT"):
        return Path(os.environ["REPO_ROOT"])
    return Path("..") if Path.cwd().name == "web" else Path()
