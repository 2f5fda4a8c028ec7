"""From a saved result to its masks and its mended render, and from a room's photo to what protects it."""

from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from validate_layout.case import ignoring
from validate_layout.common import files
from validate_layout.common.arrays import Pixels
from validate_layout.common.decoder import opened
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.fal.editors import editor_named
from validate_layout.common.locks import locked
from validate_layout.common.pictures import encode_png, read_photo
from validate_layout.common.sources import source_of
from validate_layout.fix.limits import past_limits
from validate_layout.fix.prevent import protection
from validate_layout.fix.remedy import remedy_for
from validate_layout.model.frames import trusted_alignment
from validate_layout.model.question import Question
from validate_layout.model.remedy import Remedy
from validate_layout.model.result import Origin, Result, Unusable
from validate_layout.run.batch import validate_pairs
from validate_layout.run.export import noted
from validate_layout.run.inpaint import editor_for, inpainted
from validate_layout.run.mask_files import remove_masks, write_masks
from validate_layout.run.saved import reopened
from validate_layout.run.wishes import list_wishes, pass_on
from validate_layout.run.work import Options, Pair
from validate_layout.store import file_names
from validate_layout.store.exports import load_result
from validate_layout.store.names import safe_name
from validate_layout.store.project import Project, project_around, projects_around, require_online
from validate_layout.store.store import Store


@dataclass(frozen=True)
class Fixed:
    remedy: Remedy
    masks: tuple[Path, Path] | None = None  # white on black, and clear on black
    draft: Result | None = None
    inpainted: Result | None = None
    problem: InputError | None = None  # why a wanted inpainting is missing


def remedy_of(result_file: Path) -> Remedy:
    """By the verdict in force, and in memory: it makes no mask file or render, and sends nothing."""
    saved = _saved(result_file)
    case = reopened(saved)[1]
    return remedy_for(case.result(saved.tags), *case.pictures().values())


def fix(
    result_file: Path,
    out: Path | None = None,
    account: Account | None = None,
    seed: int = 0,
    model: str | None = None,
) -> Fixed:
    """Writes the masks and any draft. With an `account` it also inpaints, by `model` if one is named."""
    named = None if model is None else editor_named(model)
    saved = _saved(result_file)
    pair, case = reopened(saved)
    result, (photo, render) = case.result(saved.tags), case.pictures().values()
    options = Options("all" if saved.heatmap else "findings" if saved.findings_picture else "none")
    paths = file_names.mask_paths(out or files.absolute(result_file).parent, file_names.name_in(result_file))
    fixed = _with_masks(remedy_for(result, photo, render), paths, pair.render)
    remedy = fixed.remedy
    if remedy.draft:
        fixed = replace(fixed, draft=_new_render(np.asarray(remedy.draft), pair, options, "draft", out))
    if account is None or result.overall == "PASS":
        return fixed
    try:
        if remedy.mask is None:
            raise InputError("nothing was sent, since inpainting can't mend this render")
        require_online(pair.project, [pair.reference, pair.render])
        editor = editor_for(remedy, named)
        pixels = inpainted(account, editor, remedy, (photo, render), trusted_alignment(result), seed)
        new = _new_render(pixels, pair, options, editor.endpoint, out)
    except InputError as error:  # the masks and the draft are still worth telling of
        return replace(fixed, problem=InputError.about(result.render or result_file, str(error)))
    advice = "Look at the inpainted render. Another --seed paints another."
    return replace(fixed, inpainted=new, remedy=replace(remedy, route="look", advice=advice))


def prevent(photo: Path, project: Project | None, out: Path | None) -> Fixed:
    project = project or project_around(photo)
    content = files.content_hash(photo)
    height, width = read_photo(photo).pixels.shape[:2]
    if not (elements := Store.on_disk(project).elements(content)):
        cause = "its windows and doors are not known yet; validate any render of it, and have that looked at"
        raise InputError.about(photo, cause)
    folder, question = photo.parent, Question()
    if project:
        settings = project.settings()
        question = settings.question
        folder = settings.diff_folder or project.references_folder / "masks"
        wishes = list_wishes(project, photo)
        regions = [source_of(r, "") if isinstance(r, Path) else r for r in wishes.ignore]
        question, _ = ignoring(replace(question, expect=wishes.expect), regions, Store.on_disk(project))
    prompt, editable = protection(elements, question, (width, height))
    paths = file_names.mask_paths(out or folder, safe_name(photo.stem), file_names.PROTECTING_MASKS)
    if editable is None:
        advice = "Add the prompt to your own. There is no mask: no window, door or the like is known to keep."
        return _with_masks(Remedy("render again", advice, prompt=prompt), paths, photo)
    advice = "Add the prompt to your own. Give a mask, with the photo, to an editor that takes one."
    mask = Image.fromarray(editable).convert("L")
    remedy = Remedy("render again", advice, mask=mask, prompt=prompt, warnings=past_limits(mask.size))
    return _with_masks(remedy, paths, photo)


def _saved(result_file: Path) -> Result:
    if files.is_picture_name(result_file):
        raise InputError.about(result_file, "is a picture; validate it, and give its diff_NAME_result.json")
    return load_result(result_file)


def _with_masks(remedy: Remedy, paths: tuple[Path, Path], picture: Path) -> Fixed:
    if remedy.mask is None:
        remove_masks(paths)
        return Fixed(remedy)
    mask, warnings = write_masks(remedy.mask, paths)
    with opened(picture) as image:
        is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) in range(2, 9)
        if is_turned or image.size != mask.size or image.format not in ("JPEG", "MPO", "PNG", "WEBP"):
            fitting = f"an upright JPEG, PNG or WebP of {mask.width}x{mask.height}"
            warnings.append(f"{picture}: to fit the mask in an editor of your own, save it as {fitting}")
    return Fixed(replace(remedy, mask=mask, warnings=(*remedy.warnings, *warnings)), paths)


def _new_render(pixels: Pixels, old: Pair, options: Options, by: str, out: Path | None) -> Result:
    """Saved beside the old one, and judged afresh as a render of the same room under the same question."""
    stem = f"{safe_name(old.render.stem)}_{'draft' if by == 'draft' else 'inpainted'}"
    path = _saved_anew(out or old.render.parent, stem, encode_png(pixels))
    for project in projects_around([path]):
        if project.is_writable:
            project.settings().remember_ties({path: old.reference}, "named")
            pass_on(project, old.render, path)
    pair = Pair(
        path.stem,
        old.reference,
        path,
        out or old.out,
        project=old.project,
        question=old.question,
        ignore=old.ignore,
        made_from=Origin(old.render.name, by),
    )
    (outcome,) = validate_pairs([pair], options, jobs=1)
    if isinstance(result := outcome.result, Unusable):
        raise InputError(result.error)
    noted(outcome)
    return result


def _saved_anew(folder: Path, stem: str, data: bytes) -> Path:
    """Under the first name that is free, or that has this very picture already."""
    paths = (folder / f"{stem}{f'_{number}' * (number > 1)}.png" for number in count(1))
    with locked(folder):
        # An empty file is what a killed run of an earlier version left.
        path = next(
            p for p in paths if not p.exists() or (p.is_file() and files.read_bytes(p) in (data, b""))
        )
        if not (path.exists() and path.stat().st_size):
            files.write_bytes(path, data)
    return path
