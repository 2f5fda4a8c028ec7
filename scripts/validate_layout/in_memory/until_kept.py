"""Render, check, and render again with the faults named, until the room is kept."""

import io
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from validate_layout.common.errors import InputError, describe
from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS
from validate_layout.common.sources import PictureInput, Source, source_of
from validate_layout.in_memory.caller import CantAwait, as_async
from validate_layout.in_memory.checker import Checker
from validate_layout.in_memory.held import snapshot
from validate_layout.model.cost import Cost
from validate_layout.model.profile import DEFAULT_PROFILE, Profile
from validate_layout.model.question import question_of
from validate_layout.model.result import Result
from validate_layout.present.ranking import rank_key

if TYPE_CHECKING:
    from validate_layout.look.reviewers.eyes import AnyReviewer

Generator: TypeAlias = Callable[[Any, str], "PictureInput | Awaitable[PictureInput]"]

BE_BOLDER = "Make the change plainly visible; do not return the photo as it is."


@dataclass(frozen=True)
class Attempt:
    render: Any = field(repr=False)  # what the generator returned, or a copy where that has changed since
    prompt: str
    result: Result = field(repr=False)

    @property
    def kept(self) -> bool:
        return self.result.overall == "PASS" and self.result.looked and not self.result.unedited


@dataclass(frozen=True)
class Run:
    attempts: tuple[Attempt, ...]  # in the order made
    reason: str  # why it stopped
    error: Exception | None = None  # the generator's, or why what it returned could not be judged

    @property
    def best(self) -> Attempt | None:
        """None only where it stopped before the first verdict."""
        return min(self.attempts, key=lambda attempt: rank_key(attempt.result), default=None)

    @property
    def kept(self) -> bool:
        return any(attempt.kept for attempt in self.attempts)

    @property
    def render(self) -> Any:
        return self.best and self.best.render

    @property
    def result(self) -> Result | None:
        return self.best.result if self.best else None

    @property
    def cost(self) -> Cost:
        """Of all looks. What the generator costs is not known here."""
        return sum((attempt.result.cost for attempt in self.attempts), Cost())


def render_until_kept(
    photo: PictureInput,
    generate: Generator,
    prompt: str,
    reviewer: "str | AnyReviewer | None" = None,
    tries: int = 3,
    *,
    profile: str | Profile = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    ignore: Iterable["Sequence[float] | PictureInput"] = (),
    expect: str | Iterable[str] = (),
    max_fetches: int = DEFAULT_MAX_CALLS,
) -> Run:
    """Call `generate(photo, prompt)` and check its picture, up to `tries` times, until one keeps the room.

    After a FAIL, the prompt also names the faults so far. It stops early where no verdict can be had, and
    at an error of `generate`; `run.reason` says why. `run.kept` is true only for a PASS after a look, so it
    takes a `reviewer`. `max_fetches` caps the reviewer's calls over all tries. The rest is as for `check`.
    Raises `InputError` for a wrong photo or option, before anything is spent.
    """
    if not callable(generate):
        raise InputError("generate must be a function (photo, prompt) that returns a picture")
    if not isinstance(prompt, str):
        raise InputError(f"the prompt must be a text, not a value of type {type(prompt).__name__}")
    if not isinstance(tries, int) or tries < 1:
        raise InputError(f"tries is a whole number, 1 or more, not {tries!r}")
    checker = Checker(question_of(profile, keep, expect=expect), ignore, reviewer, max_fetches)
    generate = checker.caller.plain(generate, "generator")
    checker.require_consent([photo])
    original = _checked_photo(photo, checker)

    made: list[tuple[Attempt, Source]] = []
    reason, error = f"None of {tries} tries kept the room." if tries > 1 else "The one try failed.", None
    for number in range(1, tries + 1):
        if checker.is_at_cap:
            reason = f"The cap of {max_fetches} calls is reached, so no other render could be looked at."
            break
        asked = _with_hints(prompt, [attempt.result for attempt, _ in made])
        try:
            render = generate(_rewound(photo, original), asked)
            checker.require_consent([render])
            copy = snapshot(source := source_of(render, "the render"))
            attempt = Attempt(render, asked, checker.check(original, source, edits_only=True))
        except CantAwait:
            raise
        except Exception as failure:  # a caller's function may raise anything
            reason, error = f"Try {number} gave no render to judge: {describe(failure)}", failure
            break
        made.append((attempt, copy))
        if why := _why_stop(attempt, checker):
            reason = f"Try {number} {why}"
            break
    return Run(tuple(_as_judged(*each) for each in made), reason, error)


arender_until_kept = as_async(render_until_kept, "arender_until_kept")


def _checked_photo(photo: PictureInput, checker: Checker) -> Source:
    """A copy, since a generator may write over what it is given."""
    from validate_layout.measure.reference import reference_at

    original = snapshot(source_of(photo, "the photo"))
    reference_at(original, original.sha256()).photo()
    return original


def _rewound(photo: Any, original: Source) -> Any:
    """An open file is used up by each try."""
    if original.data is None or not hasattr(photo, "read"):
        return photo
    with suppress(AttributeError, OSError, ValueError):
        photo.seek(0)
        return photo
    return io.BytesIO(original.data)


def _with_hints(prompt: str, results: Sequence[Result]) -> str:
    """Earlier hints stay: each try starts from the photo, and may repeat any fault."""
    hints = " ".join(f"{result.prompt_hint} {BE_BOLDER * result.unedited}" for result in results)
    if not (sentences := dict.fromkeys(filter(None, re.split(r"(?<=\.)\s+", hints.strip())))):
        return prompt
    ended = re.sub(r"(?<=\w)$", ".", prompt.rstrip())
    return " ".join([ended, *sentences]).lstrip()


def _why_stop(attempt: Attempt, checker: Checker) -> str | None:
    result = attempt.result
    if attempt.kept:
        return "kept the room."
    if checker.looked_in_vain:
        return f"got {checker.looked_in_vain}"
    if result.overall == "FAIL" or result.unedited:
        return None
    if not result.looked:
        return "needs a look, and no reviewer was named."
    return f"was left open, so it needs your eyes. {' '.join(f.text for f in result.findings[:1])}".rstrip()


def _as_judged(attempt: Attempt, copy: Source) -> Attempt:
    """A generator may write each render to the same file, buffer or picture."""
    with suppress(InputError):
        if source_of(attempt.render, "the render").sha256() == attempt.result.render_sha256:
            return attempt
    return replace(
        attempt, render=next(one for one in (copy.data, copy.image, copy.array) if one is not None)
    )
