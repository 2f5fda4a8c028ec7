"""A project's requested and allowed changes: checking the user's words, remembering them, applying them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from validate_layout.case import freed_by
from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.files import content_hash, hash_if_readable
from validate_layout.common.sources import source_of
from validate_layout.model import fitting
from validate_layout.model.ignore import Ignored, parse_region
from validate_layout.model.look import Element
from validate_layout.model.request import Request, requests_of
from validate_layout.model.result import Result, Unusable
from validate_layout.run.export import export, noted
from validate_layout.run.saved import changed_picture, pair_of, saved_results
from validate_layout.run.work import Outcome, Pair
from validate_layout.store import wishes as stored
from validate_layout.store.project import Project
from validate_layout.store.settings import Settings
from validate_layout.store.store import Store
from validate_layout.store.wishes import Wishes


def list_wishes(project: Project, photo: Path, render: Path | None = None) -> Wishes:
    """The room's or, with a `render`, that render's own. A render is held to both, and its own come first."""
    settings = project.settings()
    return stored.of_render(settings, render) if render else stored.of_room(settings, photo)


def set_wishes(
    project: Project,
    photo: Path,
    render: Path | None = None,
    *,
    expect: Iterable[str | Request] | None = None,
    ignore: Iterable[Ignored] | None = None,
) -> list[Outcome]:
    """Replaces what `list_wishes` gives: None leaves a list as it is, and an empty one takes it back.

    Returns the results that this concerns, brought up to date; `was` is each one's earlier verdict. Raises
    InputError, and changes nothing, for words that fit no element of a known room, or several.
    """
    settings = project.settings()
    given = Wishes(requests_of(expect), regions_in_project(project, ignore or ()))
    _remember(
        project,
        settings,
        [(photo, render)],
        given,
        drop_expect=expect is not None,
        drop_ignore=ignore is not None,
    )
    concerned = _saved_pairs(project, photos=[] if render else [photo], renders=[render] if render else [])
    return [noted(export(with_stored(settings, pair))) for pair in concerned]


def with_stored(settings: Settings, pair: Pair) -> Pair:
    """With all that its room and its render have in the settings, and nothing else."""
    room, own = stored.of_room(settings, pair.reference), stored.of_render(settings, pair.render)
    wishes = _joined(pair.project, pair.reference, room, own)
    question = replace(pair.question, expect=(), ignore_names=())
    return replace(pair, question=question, expect=wishes.expect, ignore=wishes.ignore)


def with_typed(
    project: Project,
    settings: Settings,
    pairs: Sequence[Pair | Unusable],
    typed: Wishes,
    *,
    are_named: bool,
    reference: Path | None,
    forget_expect: bool,
    forget_ignore: bool,
) -> list[Pair | Unusable]:
    """Remembers `typed` for the renders if they `are_named`, and else for their room. Applies all it has."""
    placed = [pair for pair in pairs if isinstance(pair, Pair)]
    rooms = list(dict.fromkeys([*filter(None, [reference]), *(pair.reference for pair in placed)]))
    if len(rooms) > 1 and (typed.ignore or (typed.expect and not are_named)):
        option, names = "--ignore" if typed.ignore else "--expect", ", ".join(room.name for room in rooms)
        raise InputError(f"{option} is for one room, but these renders are of {names}; add --reference FILE")
    is_unclear = are_named and any(isinstance(pair, Unusable) and pair.contact_sheet for pair in pairs)
    if typed and is_unclear:
        raise InputError("a change needs a known room: name its photo with --reference FILE")
    if typed or forget_expect or forget_ignore:
        own = [(pair.reference, pair.render) for pair in placed if hash_if_readable(pair.render)]
        targets = own if are_named else [(room, None) for room in rooms]
        _remember(project, settings, targets, typed, drop_expect=forget_expect, drop_ignore=forget_ignore)
        if are_named:
            # A copy under another name is the same picture, so its verdict changes too.
            renders = [render for _, render in own]
            pairs = [*pairs, *(p for p in _saved_pairs(project, renders=renders) if p.render not in renders)]
            _tell_what_stays(settings, rooms, forget_expect, forget_ignore)
        elif forget_expect or forget_ignore:
            _remember(project, settings, own, Wishes(), drop_expect=forget_expect, drop_ignore=forget_ignore)
    return [with_stored(settings, pair) if isinstance(pair, Pair) else pair for pair in pairs]


def pass_on(project: Project, render: Path, mended: Path) -> None:
    """What was wished of a render holds for one that was made from it."""
    settings = project.settings()
    if own := stored.of_render(settings, render):
        stored.set_for_render(settings, mended, own)


def regions_in_project(project: Project, given: Iterable[Ignored]) -> tuple[Ignored, ...]:
    """Text is a box, a mask of the project, or else an element's name."""

    def region_of(text: str) -> Ignored:
        if isinstance(region := parse_region(text), tuple):
            return region
        try:
            return project.find_mask(text)
        except InputError:
            return region

    return tuple(readable(region_of(each) if isinstance(each, str) else each) for each in given)


def readable(region: Ignored) -> Ignored:
    """A bad mask is a wrong call, and must not be remembered."""
    if isinstance(region, Path):
        freed_by(source_of(region, "the mask"), Store.on_disk(None))
    return region


def _remember(
    project: Project,
    settings: Settings,
    targets: Sequence[tuple[Path, Path | None]],
    given: Wishes,
    *,
    drop_expect: bool,
    drop_ignore: bool,
) -> None:
    """Each target is a photo, with a render or none. All words are checked before any is written."""
    checked = {photo: _checked(project, photo, given) for photo in dict(targets)}
    for photo, render in targets:
        old = stored.of_render(settings, render) if render else stored.of_room(settings, photo)
        kept = Wishes(() if drop_expect else old.expect, () if drop_ignore else old.ignore)
        if (new := _joined(project, photo, kept, checked[photo])) != old:
            (stored.set_for_render if render else stored.set_for_room)(settings, render or photo, new)


def _joined(project: Project | None, photo: Path, earlier: Wishes, newer: Wishes) -> Wishes:
    """A newer request takes the place of earlier ones for its element, in whatever words those named it."""
    if not (earlier.expect and newer.expect):
        return earlier.then(newer)
    room = Store.on_disk(project).elements(hash_if_readable(photo) or "")

    def meant(request: Request) -> list[Element]:
        return [] if request.change == "added" else fitting.fitting(request.name, room)

    taken = [element for request in newer.expect for element in meant(request)]
    kept = (request for request in earlier.expect if not any(each in taken for each in meant(request)))
    return replace(earlier, expect=tuple(kept)).then(newer)


def _checked(project: Project, photo: Path, given: Wishes) -> Wishes:
    """Under the room's own names, where it has had a look. Before that, the words are kept as they are."""
    if not given:
        return given
    content = content_hash(photo)
    room = Store.on_disk(project).elements(content)

    def request_in_room(request: Request) -> Request:
        alike = [] if request.change == "added" else fitting.fitting(request.name, room)
        if len(alike) > 1:
            raise InputError(fitting.could_be(request.name, alike))
        is_unlisted = request.change == "added" or fitting.kind_named(request.name) in fitting.SURFACES
        if room and not alike and not is_unlisted:
            raise InputError(fitting.fits_none(request.name, room))
        return Request(re.sub("[:;]", ",", alike[0].name), request.change) if alike else request

    def region_in_room(region: Ignored) -> Ignored:
        if not isinstance(region, str) or (not room and fitting.kind_named(region)):
            return region
        # The client may want something new, which only a render has.
        results = (result for result in saved_results(project) if result.reference_sha256 == content)
        new = [e for r in results for e in r.elements if e.state == "only in render"]
        if box := fitting.box_named(region, [*room, *new]):
            return box
        raise InputError(f"{fitting.fits_none(region, [*room, *new])}. Nor is it a mask's file")

    try:
        expect = requests_of(list(map(request_in_room, given.expect)))
        return Wishes(expect, tuple(map(region_in_room, given.ignore)))
    except InputError as error:
        raise InputError.about(photo.name, str(error)) from None


def _saved_pairs(project: Project, photos: Sequence[Path] = (), renders: Sequence[Path] = ()) -> list[Pair]:
    """Of the results that have one of these pictures, under any name."""
    wanted_photos, wanted_renders = (set(map(hash_if_readable, paths)) for paths in (photos, renders))

    def is_concerned(saved: Result) -> bool:
        return saved.reference_sha256 in wanted_photos or saved.render_sha256 in wanted_renders

    concerned = filter(is_concerned, saved_results(project))
    return [pair_of(saved, project) for saved in concerned if not changed_picture(saved)]


def _tell_what_stays(settings: Settings, rooms: Iterable[Path], expect: bool, ignore: bool) -> None:
    for room in rooms:
        wishes = stored.of_room(settings, room)
        for option, stays in (("expect", expect and wishes.expect), ("ignore", ignore and wishes.ignore)):
            if stays:
                console.warn(
                    f"the --{option} of all renders of {room.name} still holds; "
                    f"to take it back, give --forget-{option} and name no render"
                )
