"""`validate_layout()`: the check for files, with pictures and a saved result."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.fal import DEFAULT_MAX_CALLS, Account
from validate_layout.common.files import absolute
from validate_layout.common.sources import Source, source_of
from validate_layout.look.reviewers.eyes import Reviewer
from validate_layout.model.depth_request import checked_near
from validate_layout.model.ignore import Ignored, regions_of
from validate_layout.model.profile import DEFAULT_PROFILE, aspects_named
from validate_layout.model.question import question_of
from validate_layout.model.result import Unusable
from validate_layout.model.tags import tags_of
from validate_layout.run.depth.pairs import PairDepth
from validate_layout.run.export import export
from validate_layout.run.named_reviewer import NamedReviewer
from validate_layout.run.work import Options, Outcome, Pair
from validate_layout.store.names import safe_name

AnyPath = str | os.PathLike[str]


def validate_layout(
    original_path: AnyPath,
    rendered_path: AnyPath,
    output_dir: AnyPath,
    render_name: str = "render",
    *,
    gate: str | None = None,
    threshold: float | None = None,
    img2img: bool = False,
    keep_furniture: bool = False,
    ignore: Iterable[Sequence[float] | AnyPath] = (),
    images: bool = True,
    force: bool = False,
    reference_depth: AnyPath | None = None,
    render_depth: AnyPath | None = None,
    depth_near: Literal["high", "low"] | None = None,
    depth_model: str | None = None,
    require_depth: bool = False,
    max_fetches: int = DEFAULT_MAX_CALLS,
    offline: bool = False,
    review: Literal["unsure", "all"] | None = None,
    profile: str = DEFAULT_PROFILE,
    keep: str | Iterable[str] = (),
    require_review: bool | None = None,
    reviewer: str | Reviewer | None = None,
    tags: Mapping[str, str | float] | None = None,
    fetch_depth: bool = False,
    expect: str | Iterable[str] = (),
) -> dict[str, Any]:
    """Judge a render against the room's photo, and return the result in plain Python types.

    Writes `diff_<render_name>_*.png` and `diff_<render_name>_result.json` into `output_dir`. The options
    are those of the command line; `ignore` lists boxes `(x0, y0, x1, y1)` in fractions of the photo, and
    mask pictures. Raises `InputError`, a `ValueError`, for an input that can't be judged. Thread-safe.

    Without a look the best verdict is REVIEW, unless you name a `gate` or set `require_review=False`.
    With `fetch_depth`, missing depth maps are fetched from fal.ai at a charge, and standard error says
    so. `reviewer` is a name or a function, as for `check`, and implies `review="all"`.
    """
    if not isinstance(tags, Mapping | None):
        raise InputError(f'tags takes a dict, such as {{"provider": "gemini"}}, not {tags!r}')
    kept = [*aspects_named(keep), *["furniture"] * bool(keep_furniture)]
    question = question_of(
        profile,
        kept,
        expect=expect,
        gate=gate,
        threshold=threshold,
        img2img=img2img,
        require_review=require_review,
        with_reviewer=review == "all" or (review is None and reviewer is not None),
    )
    options = Options("all" if images else "none", force, require_depth)
    regions: list[Ignored] = [_path(r, "a mask") if isinstance(r, Source) else r for r in regions_of(ignore)]
    pair = Pair(
        str(render_name),
        _path(original_path, "original_path"),
        _path(rendered_path, "rendered_path"),
        absolute(output_dir),
        name=safe_name(str(render_name)),
        question=question,
        depth_near=checked_near(depth_near),
        ignore=tuple(regions),
        reference_depth=_path(reference_depth, "reference_depth") if reference_depth else None,
        render_depth=_path(render_depth, "render_depth") if render_depth else None,
        tags=tags_of(tags or {}),
    )
    with Account(offline=offline, max_calls=max_fetches) as account:
        eyes = NamedReviewer(review, reviewer, account)
        eyes.require_consent([pair])
        depth = PairDepth(account, depth_model, fetch=fetch_depth, required=require_depth)
        try:
            (outcome,) = eyes.of(_validated(pair, options, depth))
        finally:
            if account.paid_calls:
                console.tell(account.summary())
    return outcome.told.to_dict()


def _validated(pair: Pair, options: Options, depth: PairDepth) -> Iterator[Outcome]:
    for ready in depth.attach([pair]):
        if isinstance(ready, Unusable):
            raise InputError(ready.error)
        yield export(ready, options)


def _path(given: AnyPath | Source, role: str) -> Path:
    if path := source_of(given, role).path:
        return path
    raise InputError.about(role, "must be a file's path here; check() also takes pictures in memory")
