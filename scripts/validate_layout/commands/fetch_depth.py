"""Fetch depth maps from fal.ai. Each costs money, so a picture is fetched once, and no map is overwritten."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from validate_layout.commands.options import add_root_option
from validate_layout.common import console, files
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import FAL, HOW_TO_SET_KEY, Account, add_fal_options
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.run.depth.finder import DepthFinder
from validate_layout.store.project import Project, find_project, project_around, require_online
from validate_layout.store.renders import without_our_files


@dataclass(frozen=True)
class Wish:
    image: Path
    slot: Path | None  # without one the map stays in the cache: beside a render, it would pass for another
    project: Project | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="*", type=Path, metavar="IMAGE", help="with --project, its references by default")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="write DIR/NAME_depth.png (default: the project, else the cache)",
    )
    add("--project", metavar="NAME", help="keep a reference's map in references/preprocessed/NAME/")
    add_root_option(add)
    add("--offline", action="store_true", help="use only maps that are at hand")
    add_fal_options(parser)
    add("--json", action="store_true", help="print one line of JSON for each picture")


def run(args: argparse.Namespace) -> int:
    wishes = _wishes(args)
    status = console.EXIT_OK
    with Account(offline=args.offline, max_calls=args.max_fetches) as account:
        if account.online:
            account.expect(FAL)
        finders = [DepthFinder(each, args.depth_model) for each in (account, Account(offline=True))]
        for wish, (found, warnings) in work_ahead(lambda wish: _attempt(wish, *finders), wishes):
            for warning in warnings:
                console.warn(warning)
            if "error" in found:
                status = console.EXIT_ERROR
            if args.json:
                console.emit({"id": wish.image.stem, "image": str(wish.image), **found, "warnings": warnings})
            elif "error" in found:
                console.tell(f"error: {console.printable(found['error'])}")
            else:
                print(console.printable(f"{wish.image.name}: {found['depth']}"))
        if paid := account.summary():
            console.tell(paid)
    return status


def _wishes(args: argparse.Namespace) -> list[Wish]:
    project = None if args.project is None else find_project(args.project, args.root)
    images = [_locate(image, project) for image in without_our_files(args.images)]
    if not images and project:
        images = project.references()
        if not images:
            raise InputError.about(
                project.references_folder, "no reference photo; put the room's photo there"
            )
    if not images:
        raise InputError("give IMAGE..., or --project NAME; see --help")
    wishes = [_wish(image, project or project_around(image), args.out) for image in dict.fromkeys(images)]
    owners: dict[Path, Path] = {}
    for wish in wishes:
        if wish.slot and owners.setdefault(wish.slot, wish.image) != wish.image:
            raise InputError.about(
                wish.image, f"its map would have the same name as that of {owners[wish.slot]}"
            )
    return wishes


def _locate(image: Path, project: Project | None) -> Path:
    for find in (project.find_reference, project.find_render) if project else ():
        try:
            return find(image)
        except InputError:
            continue
    return files.absolute(image)


def _wish(image: Path, project: Project | None, out: Path | None) -> Wish:
    if out:
        return Wish(image, files.absolute(out) / f"{image.stem}_depth.png", project)
    if project and image.parent == project.references_folder:
        return Wish(image, project.depth_map(image) or project.depth_map_place(image), project)
    return Wish(image, None, project)


def _attempt(wish: Wish, finder: DepthFinder, at_hand: DepthFinder) -> tuple[dict[str, str], list[str]]:
    warnings: list[str] = []
    why_not = f"{HOW_TO_SET_KEY}, without --offline"
    try:
        require_online(wish.project, [wish.image])
    except InputError as error:
        finder, why_not = at_hand, str(error)
    try:
        if not wish.image.is_file():
            raise InputError.about(
                wish.image, "is a folder, not a picture" if wish.image.is_dir() else "no such file"
            )
        if wish.slot and wish.slot.exists():
            depth, endpoint = finder.reference_map(wish.image, wish.slot, warnings)
        else:
            endpoint = _endpoint(finder, wish, warnings)
            depth = finder.map_of(wish.image, endpoint, wish.slot)
        if depth is None:
            raise InputError.about(wish.image, f"no depth map at hand; {why_not}")
    except (InputError, OSError) as error:
        return {"error": describe(error)}, warnings
    return {"depth": str(depth), "endpoint": endpoint}, warnings


def _endpoint(finder: DepthFinder, wish: Wish, warnings: list[str]) -> str:
    """In a project, that of the room's own map: maps of two endpoints don't compare."""
    project = wish.project
    if project is None:
        return finder.default_endpoint
    references = project.references()
    room, _ = (
        (wish.image, None)
        if wish.image in references
        else project.settings().tie_of(wish.image) or (None, None)
    )
    rooms = [room] if room else references
    maps = {room: project.depth_map(room) for room in rooms}
    endpoints = {
        (depth and finder.endpoint_of(depth, room, warnings)) or finder.default_endpoint
        for room, depth in maps.items()
    }
    if len(endpoints) > 1:
        raise InputError.about(
            wish.image, "its room is not known yet, and the rooms' maps differ; validate it"
        )
    return endpoints.pop() if endpoints else finder.default_endpoint
