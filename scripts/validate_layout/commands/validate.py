"""Judge whether renders keep the layout of the room in a reference photo.

Exit status: 0 all PASS, 1 any FAIL, 3 any REVIEW and no FAIL, 2 a wrong call or an unusable input.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from validate_layout.commands.options import add_root_option
from validate_layout.common import console
from validate_layout.common.batch import add_jobs_option
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, add_fal_options
from validate_layout.common.files import absolute
from validate_layout.common.outputs import guard_folders, guard_outputs
from validate_layout.model.ignore import parse_region
from validate_layout.model.profile import ASPECTS, DEFAULT_PROFILE, GATES, PROFILES
from validate_layout.model.request import CHANGES, requests_of
from validate_layout.model.tags import tags_typed
from validate_layout.store.project import Project, find_project

if TYPE_CHECKING:  # `--help` needs no library
    from validate_layout.model.question import Question
    from validate_layout.model.result import Unusable
    from validate_layout.run.work import Pair
    from validate_layout.store.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s REFERENCE RENDER... [options]\n"
        "       %(prog)s --project NAME [--reference FILE] [RENDER...] [options]\n"
        "       %(prog)s --pairs FILE [options]"
    )
    add = parser.add_argument_group("what to judge").add_argument
    add("pictures", nargs="*", type=Path, metavar="FILE", help="the reference, then renders or their folders")
    add("--project", metavar="NAME", help="judge the renders of projects/NAME, and add to its notes.md")
    add_root_option(add)
    add(
        "--reference", type=Path, metavar="FILE", help="the room's photo (default: the one that matches best)"
    )
    add(
        "--room",
        nargs="+",
        action="append",
        default=[],
        type=Path,
        metavar=("PHOTO", "RENDER"),
        help="in a project: these renders, which were made from this photo; repeatable",
    )
    add("--pairs", type=Path, metavar="FILE", help="JSON Lines or CSV with reference, render and maybe id")

    add = parser.add_argument_group("how to judge").add_argument
    add(
        "--profile",
        type=str.lower,
        choices=PROFILES,
        help="what must be kept: the shell (redesign, the default) or more",
    )
    add("--keep", action="append", default=[], metavar="ASPECT,...", help=f"also keep: {', '.join(ASPECTS)}")
    add("--gate", choices=GATES, help="let this measurement pass a render that nobody has looked at")
    add("--require-review", action="store_const", const=True, help="need a look for a PASS, even with --gate")
    add(
        "--threshold",
        type=float,
        metavar="X",
        help="also fail a render whose SSIM is below this",
    )
    add("--img2img", action="store_true", help="the SSIM gate passes from 0.55, not 0.70")
    add("--keep-furniture", action="store_true", help="the same as --keep furniture")
    add(
        "--expect",
        action="append",
        default=[],
        metavar="'NAME: CHANGE'",
        help=f"a change that was asked for, and must be there: {', '.join(CHANGES)}; repeatable",
    )
    add("--forget-expect", action="store_true", help="forget what the project remembers of --expect")
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="X0,Y0,X1,Y1|MASK|NAME",
        help="allow any change in this box (fractions of the reference), mask or element of a room; "
        "repeatable. A project remembers this and --expect: for the renders named, or else for the room",
    )
    add("--forget-ignore", action="store_true", help="forget what the project remembers of --ignore")

    depth = parser.add_argument_group("depth and fal.ai", "Maps at hand are always used.")
    add = depth.add_argument
    add(
        "--fetch-depth",
        action="store_true",
        help="fetch missing maps from fal.ai, at a charge; needs FAL_KEY",
    )
    add("--reference-depth", type=Path, metavar="FILE", help="the reference's depth map")
    add("--render-depth", type=Path, metavar="FILE", help="the depth map of the one render")
    add("--depth-near", choices=("high", "low"), help="which values of a map are near (default: inferred)")
    add("--require-depth", action="store_true", help="fetch missing maps; a render without both is an error")
    add_fal_options(depth)
    add("--offline", action="store_true", help="send no picture anywhere; maps at hand are still used")

    add = parser.add_argument_group(
        "a look by a vision model", "A PASS needs a look. Nothing is sent without --reviewer or --review."
    ).add_argument
    add(
        "--reviewer",
        metavar="NAME",
        help="anthropic:MODEL, openai:MODEL, google:MODEL, openrouter:MODEL, openai-chat:MODEL, fal:MODEL, "
        "claude or codex; implies --review all",
    )
    add(
        "--review",
        nargs="?",
        const="all",
        choices=("unsure", "all"),
        help="look at each REVIEW, or at all; the reviewer is VALIDATE_LAYOUT_REVIEWER, or else fal's",
    )

    add("--packets", action="store_true", help="for an agent: write packets, and print its subagents' tasks")

    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, metavar="DIR", help="the folder for diff_* files (default: beside each render)")
    add("--images", choices=("all", "findings", "none"), default="all", help="which pictures to write")
    add("--no-images", dest="images", action="store_const", const="none", help="the same as --images none")
    add("--json", action="store_true", help="print one line of JSON for each render")
    add("--csv", type=Path, metavar="FILE", help="also write a table for a spreadsheet")
    add("--report", type=Path, metavar="FILE.html", help="also write a page on which to accept or reject")
    add("--client", action="store_true", help="make that page one to send: no rejects or numbers")
    add("--disclose", type=Path, metavar="DIR", help="copy each PASS, labelled; implies --profile listing")

    batches = parser.add_argument_group("batches")
    add_jobs_option(batches)
    batches.add_argument(
        "--tag", action="append", default=[], metavar="NAME=VALUE", help="keep this with each result"
    )
    batches.add_argument("--group-by", metavar="NAME", help="compare the renders by a tag, such as provider")
    batches.add_argument("--force", action="store_true", help="redo what has a saved result")
    batches.add_argument("--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def run(args: argparse.Namespace) -> int:
    from validate_layout.run.batch import validate_pairs
    from validate_layout.run.delivery import Delivery
    from validate_layout.run.depth.pairs import PairDepth, with_named_depth
    from validate_layout.run.named_reviewer import NamedReviewer
    from validate_layout.run.work import Options

    _check_call(args)
    tags = tags_typed(args.tag)
    # We keep the cores busy with whole pairs. OpenCV's own threads would spin on them, waiting for work.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    # With a heap for each thread, as glibc makes them, a worker's memory creeps up over a long batch.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    project = None if args.project is None else find_project(args.project, args.root)
    question = _question(args, project.settings() if project else None)
    if args.disclose and project and not project.renders().paths:
        _remove_stale_copies(args.disclose, project)
    options = Options(args.images, args.force, args.require_depth)
    # Renders named one by one are answered in that order; a long list, as each finishes.
    ordered = not args.pairs and not any(path.is_dir() for path in args.pictures)
    with Account(offline=args.offline, max_calls=args.max_fetches) as account:
        reviewer = NamedReviewer(args.review, args.reviewer, account)
        depth = PairDepth(account, args.depth_model, fetch=args.fetch_depth, required=args.require_depth)
        pairs = _project_pairs(args, project) if project else _pairs(args)
        if args.reference_depth or args.render_depth:
            pairs = with_named_depth(pairs, args.reference_depth, args.render_depth)
        pairs = _asked(pairs, question, tags, args.depth_near)
        reviewer.require_consent(pairs)
        _guard(args, pairs, project)
        outcomes = validate_pairs(
            pairs, options, depth, jobs=args.jobs, dask_address=args.dask, ordered=ordered
        )
        delivery = Delivery(
            account,
            project,
            as_json=args.json,
            csv=args.csv,
            report=args.report,
            client=args.client,
            disclose=args.disclose,
            group_by=args.group_by,
            packets=args.packets,
            only_new=project is not None and not (args.pictures or args.room or args.force),
        )
        if args.packets and project and account.online:
            _ask_about_depth(project)
        return delivery.deliver(reviewer.of(outcomes))


def _remove_stale_copies(folder: Path, project: Project) -> None:
    """A project with no render left ends in an error before any copy is looked at."""
    from validate_layout.run.disclose import write_copies

    for warning in write_copies(folder, [], project).warnings:
        console.warn(warning)


def _ask_about_depth(project: Project) -> None:
    values = project.settings().values
    if values.fetch_depth is None and not values.offline:
        console.tell(
            "Ask the user once: may pictures go to fal.ai for depth maps, at a charge? "
            f'Save "fetch_depth": true or false in {console.printable(str(project.settings_file))}.'
        )


def _question(args: argparse.Namespace, settings: "Settings | None") -> "Question":
    from validate_layout.model.question import question_of

    keep = [*args.keep, *["furniture"] * args.keep_furniture]
    usual = "listing" if args.disclose else DEFAULT_PROFILE
    kept = settings.profile_and_keep(args.profile, keep, usual) if settings else (args.profile or usual, keep)
    return question_of(
        *kept,
        expect=() if settings else args.expect,  # a project remembers them, and gives each pair its own
        gate=args.gate,
        threshold=args.threshold,
        img2img=args.img2img,
        require_review=args.require_review,
        with_reviewer=args.packets or args.review == "all" or (args.reviewer is not None and not args.review),
    )


def _check_call(args: argparse.Namespace) -> None:
    if args.pairs and (args.pictures or args.reference or args.project is not None):
        raise InputError(
            "--pairs names all the pictures, so it takes no other files, --reference or --project"
        )
    if args.project is None:
        for name in ("room", "forget_ignore", "forget_expect"):
            if getattr(args, name):
                raise InputError(f"--{name.replace('_', '-')} needs --project")
        if not args.pairs and len(args.pictures) + bool(args.reference) < 2:
            raise InputError("give REFERENCE RENDER..., or --project NAME, or --pairs FILE; see --help")
    if not all(map(requests_of, args.expect)):  # such as an unset variable, which must not let a render pass
        raise InputError("--expect is empty; give 'NAME: CHANGE'")
    if any(len(words) < 2 for words in args.room):
        raise InputError("--room takes a photo, then its renders")
    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise InputError.about(args.report, "--report takes the name of an .html file")
    if args.client and not args.report:
        raise InputError("--client needs --report FILE.html")
    guard_folders({"--out": args.out, "--disclose": args.disclose})


def _guard(args: argparse.Namespace, pairs: "list[Pair | Unusable]", project: Project | None) -> None:
    """The notes and settings count as inputs even before they exist."""
    inputs = [args.pairs, *(path for pair in pairs for path in (pair.reference, pair.render))]
    inputs += [project.notes, project.settings_file] if project else []
    guard_outputs({"--csv": args.csv, "--report": args.report}, inputs)


def _pairs(args: argparse.Namespace) -> "list[Pair | Unusable]":
    from validate_layout.run.loose_pairs import loose_pairs
    from validate_layout.run.pairs_file import read_pairs
    from validate_layout.run.wishes import readable
    from validate_layout.run.work import Pair

    out = absolute(args.out) if args.out else None
    regions = tuple(readable(parse_region(text)) for text in args.ignore)
    if args.pairs:
        pairs = read_pairs(args.pairs, out)
    else:
        reference, *renders = [args.reference, *args.pictures] if args.reference else args.pictures
        pairs = loose_pairs(reference, renders, out)
    return [
        replace(pair, ignore=(*regions, *pair.ignore)) if isinstance(pair, Pair) else pair for pair in pairs
    ]


def _asked(
    pairs: "list[Pair | Unusable]",
    question: "Question",
    tags: dict[str, str],
    near: Literal["high", "low"] | None,
) -> "list[Pair | Unusable]":
    """A row's own tags win."""
    from validate_layout.run.work import Pair

    return [
        replace(pair, question=question, tags=tags | pair.tags, depth_near=near)
        if isinstance(pair, Pair)
        else pair
        for pair in pairs
    ]


def _project_pairs(args: argparse.Namespace, project: Project) -> "list[Pair | Unusable]":
    from validate_layout.run.project_pairs import wished_pairs
    from validate_layout.run.wishes import Wishes, regions_in_project

    return wished_pairs(
        project,
        Wishes(requests_of(args.expect), regions_in_project(project, args.ignore)),
        args.pictures,
        project.find_reference(args.reference) if args.reference else None,
        [(project.find_reference(photo), renders) for photo, *renders in args.room],
        forget_expect=args.forget_expect,
        forget_ignore=args.forget_ignore,
        out=absolute(args.out) if args.out else None,
        jobs=args.jobs,
    )
