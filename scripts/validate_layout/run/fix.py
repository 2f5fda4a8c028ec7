"""From a saved result to its masks and its mended render, and from a room's photo to what protects it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from validate_layout.case import ignoring
from validate_layout.common import files
from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, models
from validate_layout.common.pictures import encode_png, read_photo, write_png
from validate_layout.common.sources import source_of
from validate_layout.fix.places import clear_on_black, white_on_black
from validate_layout.fix.prevent import protection
from validate_layout.fix.remedy import remedy_for
from validate_layout.model.profile import DEFAULT_PROFILE
from validate_layout.model.question import Question, question_of
from validate_layout.model.result import Origin, Result, Unusable
from validate_layout.run.batch import validate_pairs
from validate_layout.run.export import noted
from validate_layout.run.inpaint import inpainted
from validate_layout.run.project_pairs import with_ignored
from validate_layout.run.saved import reopened
from validate_layout.run.work import Options, Pair
from validate_layout.store import file_names
from validate_layout.store.exports import load_result
from validate_layout.store.names import safe_name
from validate_layout.store.project import Project, project_around, projects_around, require_online
from validate_layout.store.store import Store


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
    saved = load_result(result_file)
    pair, case = reopened(saved)
    result, (photo, render) = case.result(saved.tags), case.pictures().values()
    options = Options("all" if saved.heatmap else "findings" if saved.findings_picture else "none")
    remedy = remedy_for(result, photo, render)
    fixed = Fixed(remedy.advice, remedy.prompt, prompt_hint=result.prompt_hint)
    if remedy.mask is not None:
        name = file_names.name_in(result_file)
        paths = file_names.mask_paths(out or files.absolute(result_file).parent, name)
        fixed = replace(fixed, masks=_written(remedy.mask, paths))
    if remedy.draft is not None:
        fixed = replace(fixed, draft=_new_render(remedy.draft, pair, options, "draft", out))
    if account is None or result.overall == "PASS":
        return fixed
    try:
        if not (remedy.can_be_inpainted and remedy.mask is not None and remedy.prompt):
            raise InputError("nothing was sent, since inpainting can't mend this render")
        require_online(pair.project, [pair.reference, pair.render])
        start = render if remedy.draft is None else remedy.draft
        pixels = inpainted(account, start, remedy.mask, remedy.prompt, seed)
        new = _new_render(pixels, pair, options, models.FILL_ENDPOINT, out)
    except InputError as error:  # the masks and the draft are still worth telling of
        return replace(fixed, problem=InputError.about(result.render or result_file, str(error)))
    return replace(
        fixed, inpainted=new, advice="Look at the inpainted render. Another --seed paints another."
    )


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
        question = question_of(settings.values.profile or DEFAULT_PROFILE, settings.values.keep or ())
        folder = settings.diff_folder or project.references_folder / "masks"
        (pair,) = with_ignored(project, settings, [Pair("", photo, photo, folder)], (), forget=False)
        regions = pair.ignore if isinstance(pair, Pair) else ()
        question, _ = ignoring(question, [source_of(r, "") if isinstance(r, Path) else r for r in regions])
    prompt, editable = protection(elements, question.keep, (width, height), question.ignored)
    paths = file_names.mask_paths(out or folder, safe_name(photo.stem), file_names.PROTECTING_MASKS)
    advice = "Add the prompt to your own. Give a mask, with the photo, to an editor that takes one."
    return Fixed(advice, prompt, _written(editable, paths))


def _written(editable: Mask, paths: tuple[Path, Path]) -> tuple[Path, Path]:
    write_png(paths[0], white_on_black(editable))
    write_png(paths[1], clear_on_black(editable))
    return paths


def _new_render(pixels: Pixels, old: Pair, options: Options, by: str, out: Path | None) -> Result:
    """Saved beside the old one, and judged afresh as a render of the same room under the same question."""
    stem = f"{safe_name(old.render.stem)}_{'draft' if by == 'draft' else 'inpainted'}"
    path = _saved_anew(out or old.render.parent, stem, encode_png(pixels))
    for project in projects_around([path]):
        if project.is_writable:
            project.settings().remember_ties({path: old.reference}, "named")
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
