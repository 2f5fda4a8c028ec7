"""From a saved result to its masks and its mended render, and from a room's photo to what protects it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from validate_layout.common import console, files
from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, models
from validate_layout.common.pictures import encode_png, read_photo, write_png
from validate_layout.fix.places import clear_on_black, white_on_black
from validate_layout.fix.prevent import protection
from validate_layout.fix.remedy import remedy_for
from validate_layout.measure.ignore import ignore_mask
from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.model.question import Question, question_of
from validate_layout.model.result import Origin, Result, Unusable
from validate_layout.run.batch import validate_pairs
from validate_layout.run.inpaint import inpainted
from validate_layout.run.project_pairs import with_ignored
from validate_layout.run.settle import current, noted
from validate_layout.run.work import Options, Pair
from validate_layout.store import file_names
from validate_layout.store.names import safe_name
from validate_layout.store.notes import NotesFile
from validate_layout.store.project import Project, project_around
from validate_layout.store.results import ignored_regions, load_result, unchanged_pictures
from validate_layout.store.reviews import projects_of
from validate_layout.store.rooms import Room


@dataclass(frozen=True)
class Fixed:
    advice: str
    prompt: str | None = None
    masks: tuple[Path, Path] | None = None  # white on black, and clear on black
    prompt_hint: str = ""
    draft: Result | None = None
    inpainted: Result | None = None
    problem: InputError | None = None  # why a wanted inpainting is missing


def fix(result_file: Path, out: Path | None, account: Account | None, seed: int) -> Fixed:
    """With an `account`, it also inpaints."""
    if files.is_picture_name(result_file):
        raise InputError.about(result_file, "is a picture; validate it, and give its diff_NAME_result.json")
    result = current(load_result(result_file))
    photo, render = map(read_photo, unchanged_pictures(result))
    for warning in render.warnings:
        console.warn(warning)
    remedy = remedy_for(result, photo.pixels, render.pixels)
    fixed = Fixed(remedy.advice, remedy.prompt, prompt_hint=result.prompt_hint)
    if remedy.mask is not None:
        name = file_names.name_in(result_file)
        paths = file_names.mask_paths(out or files.absolute(result_file).parent, name)
        fixed = replace(fixed, masks=_written(remedy.mask, paths))
    if remedy.draft is not None:
        fixed = replace(fixed, draft=_new_render(remedy.draft, result, "draft", out))
    if account is None or result.overall == "PASS":
        return fixed
    try:
        if not (remedy.can_be_inpainted and remedy.mask is not None and remedy.prompt):
            raise InputError("nothing was sent, since inpainting can't mend this render")
        start = render.pixels if remedy.draft is None else remedy.draft
        pixels = inpainted(account, start, remedy.mask, remedy.prompt, seed)
        new = _new_render(pixels, result, models.FILL_ENDPOINT, out)
    except InputError as error:  # the masks and the draft are still worth telling of
        return replace(fixed, problem=InputError.about(result.render or result_file, str(error)))
    return replace(
        fixed, inpainted=new, advice="Look at the inpainted render. Another --seed paints another."
    )


def prevent(photo: Path, project: Project | None, out: Path | None) -> Fixed:
    project = project or project_around(photo)
    content = files.content_hash(photo)
    height, width = read_photo(photo).pixels.shape[:2]
    homes = [*([project.state_folder] if project else []), files.cache_folder()]
    elements = next(filter(None, (Room(home, content).elements() for home in homes)), None)
    if elements is None:
        cause = "its windows and doors are not known yet; validate any render of it, and have that looked at"
        raise InputError.about(photo, cause)
    folder, ignored, question = photo.parent, None, Question()
    if project:
        settings = project.settings()
        question = question_of(settings.values.profile or DEFAULT_PROFILE, settings.values.keep or ())
        folder = settings.diff_folder or project.references_folder / "masks"
        (pair,) = with_ignored(project, settings, [Pair("", photo, photo, folder)], (), forget=False)
        ignored = ignore_mask(pair.ignore) if isinstance(pair, Pair) else None
    prompt, editable = protection(elements, question.keep, (width, height), ignored)
    paths = file_names.mask_paths(out or folder, safe_name(photo.stem), file_names.PROTECTING_MASKS)
    advice = "Add the prompt to your own. Give a mask, with the photo, to an editor that takes one."
    return Fixed(advice, prompt, _written(editable, paths))


def _written(editable: Mask, paths: tuple[Path, Path]) -> tuple[Path, Path]:
    write_png(paths[0], white_on_black(editable))
    write_png(paths[1], clear_on_black(editable))
    return paths


def _new_render(pixels: Pixels, old: Result, by: str, out: Path | None) -> Result:
    """Saved beside the old one, and judged afresh as a render of the same room under the same question."""
    assert old.reference and old.render and old.result_file
    reference, source = Path(old.reference), Path(old.render)
    stem = f"{safe_name(source.stem)}_{'draft' if by == 'draft' else 'inpainted'}"
    path = _saved_anew(out or source.parent, stem, encode_png(pixels))
    notes = Path(old.notes) if old.notes and Path(old.notes).parent.is_dir() else None
    for project in projects_of(old):
        if project.is_writable and path.is_relative_to(project.folder):
            project.settings().remember_ties({path: reference}, "named")
    pair = Pair(
        path.stem,
        reference,
        path,
        out or Path(old.result_file).parent,
        ignore=ignored_regions(old),
        notes=notes,
        made_from=Origin(source.name, by),
    )
    options = Options(old.question, "all" if old.heatmap else "findings" if old.findings_picture else "none")
    (outcome,) = validate_pairs([pair], options, jobs=1)
    if isinstance(outcome.result, Unusable):
        raise InputError(outcome.result.error)
    return noted(outcome.result, NotesFile(notes)) if notes else outcome.result


def _saved_anew(folder: Path, stem: str, data: bytes) -> Path:
    """Under the first name that is free, or that has this very picture already."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        number = next(numbers)
        path = folder / (f"{stem}.png" if number == 1 else f"{stem}_{number}.png")
        with suppress(FileExistsError):
            path.touch(exist_ok=False)  # claims the name, even against another run
            break
        if path.is_file() and files.read_bytes(path) == data:
            return path
    try:
        files.write_bytes(path, data)
    except BaseException:
        path.unlink()
        raise
    return path
