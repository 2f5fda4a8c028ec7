"""Judge whether renders keep the layout of the room in a reference photo.

Exit status: 0 all PASS, 1 any FAIL, 3 any REVIEW and no FAIL, 2 a wrong call or an unusable input.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from validate_layout.common.batch import add_jobs_option
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, add_fal_options
from validate_layout.common.files import absolute, is_picture_name
from validate_layout.common.regions import parse_region
from validate_layout.measure.ignore import read_mask
from validate_layout.run.batch import reviewed, validate_pairs
from validate_layout.run.delivery import Delivery
from validate_layout.run.depth.pairs import PairDepth, with_named_depth
from validate_layout.run.pairs_file import read_pairs
from validate_layout.run.project_pairs import project_pairs, with_ignored
from validate_layout.run.request import GATES, NEAR_ENDS, REVIEWS, Options, Pair, Unusable
from validate_layout.store.folders import loose_pairs
from validate_layout.store.project import Project, find_project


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

    depth = parser.add_argument_group("depth and fal.ai", "With FAL_KEY set, missing maps are fetched.")
    add = depth.add_argument
    add("--reference-depth", type=Path, metavar="FILE", help="the reference's depth map")
    add("--render-depth", type=Path, metavar="FILE", help="the depth map of the one render")
    add("--depth-near", choices=NEAR_ENDS, help="which values of a map are near (default: inferred)")
    add("--require-depth", action="store_true", help="a render without both maps is an error")
    add_fal_options(depth)
    add("--review", choices=REVIEWS, help="have a hosted vision model look at each REVIEW, or at all")
    add("--offline", action="store_true", help="send no picture anywhere; maps at hand are still used")

    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, metavar="DIR", help="the folder for diff_* files (default: beside each render)")
    add("--no-images", action="store_true", help="write no pictures")
    add("--json", action="store_true", help="print one line of JSON for each render")
    add("--csv", type=Path, metavar="FILE", help="also write a table for a spreadsheet")
    add("--report", type=Path, metavar="FILE.html", help="also write one self-contained page")
    add("--client", action="store_true", help="leave rejects and numbers out of the report")

    batches = parser.add_argument_group("batches")
    add_jobs_option(batches)
    batches.add_argument("--force", action="store_true", help="redo what has a saved result")
    batches.add_argument("--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def run(args: argparse.Namespace) -> int:
    options = Options(
        gate=args.gate,
        threshold=args.threshold,
        img2img=args.img2img,
        keep_furniture=args.keep_furniture,
        images=not args.no_images,
        force=args.force,
        depth_near=args.depth_near,
        require_depth=args.require_depth,
        review=args.review,
    )
    _check_call(args)
    # We keep the cores busy with whole pairs. OpenCV's own threads would spin on them, waiting for work.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    # With a heap for each thread, as glibc makes them, a worker's memory creeps up over a long batch.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    project = None if args.project is None else find_project(args.project, args.root)
    # Renders named one by one are answered in that order; a long list, as each finishes.
    ordered = not args.pairs and not any(path.is_dir() for path in args.pictures)
    with Account(offline=args.offline, max_calls=args.max_fetches) as account:
        depth = PairDepth(account, args.depth_model, required=args.require_depth, project=project)
        pairs = _pairs(args, project)
        if args.reference_depth or args.render_depth:
            pairs = with_named_depth(pairs, args.reference_depth, args.render_depth)
        outcomes = validate_pairs(
            pairs, options, depth, jobs=args.jobs, dask_address=args.dask, ordered=ordered
        )
        delivery = Delivery(
            account, project, as_json=args.json, csv=args.csv, report=args.report, client=args.client
        )
        return delivery.deliver(reviewed(outcomes, options, account))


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
    if args.report:
        from validate_layout.present.report import check_report_path

        check_report_path(args.report)
    elif args.client:
        raise InputError("--client needs --report FILE.html")
    if args.out and args.out.exists() and not args.out.is_dir():
        raise InputError.about(args.out, "is a file, and --out takes a folder")
    if args.csv and args.csv.is_dir():
        raise InputError.about(args.csv, "is a folder, and --csv takes a file")
    if args.csv and args.csv.exists():
        inputs = filter(
            None, [args.pairs, args.reference, args.reference_depth, args.render_depth, *args.pictures]
        )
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
