"""Finds each render's room in a project: by the user's word, then by name, then by likeness."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from validate_layout.common import console
from validate_layout.common.batch import Failure
from validate_layout.common.files import resolved
from validate_layout.run.room_names import rooms_named
from validate_layout.store.project import Project
from validate_layout.store.settings import Settings


@dataclass(frozen=True)
class Found:
    reference: Path | None = None
    how: Literal["named", "matched", "assumed", "guessed"] = "guessed"  # a guess is never remembered
    remark: str = ""  # without a reference, the error
    is_unclear: bool = False  # someone must choose its room


def find_rooms(
    project: Project, settings: Settings, renders: Sequence[Path], jobs: int | None, *, afresh: bool = False
) -> dict[Path, Found]:
    """`afresh` puts our own earlier matches to the test again."""
    references = project.references()
    found: dict[Path, Found] = {}
    untested, disputed = [], {}
    for render in renders:
        known, tie = settings.tie_of(render) or (None, None)
        inside = render.is_relative_to(project.renders_folder)
        named = rooms_named(
            render.relative_to(project.renders_folder) if inside else Path(render.name), references
        )
        if tie and not tie.sha256:
            found[render] = Found(known, "named")
        elif len(named) == 1:
            found[render] = Found(named[0], "matched")
            if known and known != named[0]:
                disputed[render] = known, named[0]
        elif tie and not tie.assumed and not afresh:
            found[render] = Found(known, "matched")
        elif len(references) == 1:
            found[render] = Found(references[0], "assumed")
        else:
            # A room's photo may come after its renders, so what was assumed is tested too.
            found[render] = Found(known, "assumed") if known else Found()
            untested.append(render)
    found |= _of_two_rooms(disputed, references, jobs) if disputed else {}
    return found | (_by_likeness(untested, references, found, jobs) if untested else {})


def remember(settings: Settings, found: dict[Path, Found]) -> None:
    for how in ("matched", "assumed"):
        ties = {
            render: room.reference for render, room in found.items() if room.how == how and room.reference
        }
        settings.remember_ties(ties, how)


def renders_of_room(
    project: Project, settings: Settings, renders: Sequence[Path], reference: Path, jobs: int | None
) -> dict[Path, Found]:
    """For `--reference` with no render named: all that are not known to be of another room."""
    everything = dict.fromkeys(renders, Found(reference))
    if resolved(reference) not in [resolved(path) for path in project.references()]:
        return everything
    found = find_rooms(project, settings, renders, jobs, afresh=True)
    sure = {render: room for render, room in found.items() if room.how in ("named", "matched")}
    remember(settings, sure)
    own = {
        render: room for render, room in sure.items() if room.reference and room.reference.samefile(reference)
    }
    unclear = [render for render in renders if render not in sure]
    if not own and not unclear:
        console.warn(f"every render belongs to another room than {reference.name}")
        return everything
    if others := len(sure) - len(own):
        console.tell(f"Renders of other rooms left out: {others}. Name one to judge it against this room.")
    # Where only one render is unclear, the option can be about no other.
    how: Literal["assumed", "guessed"] = "assumed" if len(unclear) == 1 else "guessed"
    remark = "taken to be of {}; to have that remembered, name the render too"
    taken = {
        r: Found(reference, how, f"{r.name}: {remark.format(reference.name)}" * (how == "guessed"))
        for r in unclear
    }
    return {render: (own | taken)[render] for render in renders if render in own or render in taken}


def _of_two_rooms(
    disputed: dict[Path, tuple[Path, Path]], references: Sequence[Path], jobs: int | None
) -> dict[Path, Found]:
    """Each has a remembered room and one that its name says, as `view_to_kitchen.jpg` of a lounge may."""
    from validate_layout.run.likeness import match_renders

    found = {}
    for render, match in match_renders(list(disputed), references, jobs):
        known, named = disputed[render]
        if not isinstance(match, Failure) and match.best == known:
            found[render] = Found(known, "matched")
        else:
            found[render] = Found(
                named, "matched", f"{render.name}: now taken to be of {named.name}, by its name"
            )
    return found


def _by_likeness(
    renders: Sequence[Path], references: Sequence[Path], so_far: dict[Path, Found], jobs: int | None
) -> dict[Path, Found]:
    from validate_layout.run.likeness import match_renders

    found = {}
    for render, match in match_renders(renders, references, jobs):
        if isinstance(match, Failure):
            found[render] = Found(remark=match.message)
        elif match.best:
            remark = f"{render.name}: chose {match.best.name}, the reference that it clearly matches best"
            found[render] = Found(match.best, "matched", remark)
        elif so_far[render].reference:
            continue
        elif match.is_blank:
            remark = f"{render.name}: blank, so it matches no room and fails against any"
            found[render] = Found(next(iter(match.scores)), remark=remark)
        else:
            question = f"Which is it: {', '.join(path.name for path in match.scores)}?"
            remark = f"{render.name}: its room is not known. {question} Say so with --room PHOTO RENDER"
            found[render] = Found(remark=remark, is_unclear=True)
    return found
