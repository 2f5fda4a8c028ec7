"""Write masks and a prompt for a render's faults and, where it can look right, a mended draft.

Exit status: 0 whatever the new render's verdict is, 2 a wrong call or a failed inpainting.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from validate_layout.commands.options import add_root_option
from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.fal import DEFAULT_MAX_CALLS, FAL, Account
from validate_layout.common.fal.editors import FILL, WITH_PHOTO
from validate_layout.common.files import absolute
from validate_layout.common.outputs import guard_folders
from validate_layout.store.project import find_project

if TYPE_CHECKING:  # `--help` needs no library
    from validate_layout.run.fix import Fixed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s RESULT [--inpaint] [options]\n       %(prog)s --prevent REFERENCE [options]"
    add = parser.add_argument
    add("result", nargs="?", type=Path, metavar="RESULT", help="a render's diff_NAME_result.json")
    add(
        "--inpaint",
        action="store_true",
        help="have an image model on fal.ai paint the faults anew, at a charge",
    )
    add(
        "--inpaint-model",
        metavar="ID",
        help=f"a fal endpoint (default: {WITH_PHOTO} where something must come back, else {FILL})",
    )
    add("--seed", type=int, default=0, metavar="N", help="for --inpaint; each seed is paid for once")
    add("--max-fetches", type=int, default=DEFAULT_MAX_CALLS, metavar="N", help="the most paid calls")
    add("--offline", action="store_true", help="send no picture anywhere; a cached inpainting is still used")
    add(
        "--prevent",
        type=Path,
        metavar="REFERENCE",
        help="before rendering: a prompt and masks for this photo",
    )
    add("--project", metavar="NAME", help="for --prevent (default: the project that the photo lies in)")
    add_root_option(add)
    add("--out", type=Path, metavar="DIR", help="the folder for all new files")
    add("--json", action="store_true", help="print one line of JSON")


def run(args: argparse.Namespace) -> int:
    _check_call(args)
    from validate_layout.run.fix import fix, prevent
    from validate_layout.run.fix_words import described

    out = absolute(args.out) if args.out else None
    if args.prevent:
        project = None if args.project is None else find_project(args.project, args.root)
        fixed = prevent(
            project.find_reference(args.prevent) if project else absolute(args.prevent), project, out
        )
    elif args.inpaint:
        with Account(offline=args.offline, max_calls=args.max_fetches) as account:
            account.expect(FAL)
            try:
                fixed = fix(args.result, out, account, args.seed, args.inpaint_model)
            finally:
                if account.online:
                    console.tell(account.summary())
    else:
        fixed = fix(args.result, out)
    for warning in fixed.remedy.warnings:
        console.warn(warning)
    if args.json:
        console.emit(_as_json(fixed))
    else:
        print(described(fixed))
    if fixed.problem:
        raise fixed.problem
    return console.EXIT_OK


def _check_call(args: argparse.Namespace) -> None:
    if bool(args.result) == bool(args.prevent):
        raise InputError("give either RESULT or --prevent REFERENCE; see --help")
    if args.prevent and args.inpaint:
        raise InputError("--inpaint mends a render, so it takes a RESULT and not --prevent")
    if args.inpaint_model is not None and not args.inpaint:
        raise InputError("--inpaint-model goes with --inpaint, which sends the pictures at a charge")
    if args.result and args.project is not None:
        raise InputError("--project goes with --prevent; a RESULT knows its project")
    guard_folders({"--out": args.out})


def _as_json(fixed: "Fixed") -> dict[str, Any]:
    mask, alpha_mask = map(str, fixed.masks) if fixed.masks else (None, None)
    remedy, newest = fixed.remedy, fixed.inpainted or fixed.draft
    return {
        "mask": mask,
        "alpha_mask": alpha_mask,
        "prompt": remedy.prompt,
        "edit_prompt": remedy.edit_prompt,
        "needs_photo": remedy.needs_photo,
        "draft": fixed.draft and fixed.draft.render,
        "inpainted": fixed.inpainted and fixed.inpainted.render,
        "result": newest and newest.to_dict(),
        "route": remedy.route,
        "advice": remedy.advice,
        "prompt_hint": remedy.prompt_hint,
        "warnings": list(remedy.warnings),
    }
