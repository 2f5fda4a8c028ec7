"""The Python function."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.common.fal import DEFAULT_MAX_CALLS, Account
from validate_layout.common.files import absolute
from validate_layout.common.regions import checked_box, parse_region
from validate_layout.run.batch import reviewed
from validate_layout.run.depth.pairs import PairDepth
from validate_layout.run.pair import judge
from validate_layout.run.request import Options, Outcome, Pair, Region, Unusable
from validate_layout.store.names import safe_name

AnyPath = str | os.PathLike[str]


def validate_layout(
    original_path: AnyPath,
    rendered_path: AnyPath,
    output_dir: AnyPath,
    render_name: str = "render",
    *,
    gate: str = "layout",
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
) -> dict[str, Any]:
    """Judge a render against the room's photo, and return the result in plain Python types.

    Writes `diff_<render_name>_*.png` and `diff_<render_name>_result.json` into `output_dir`. The options
    are those of the command line; `ignore` lists boxes `(x0, y0, x1, y1)` in fractions of the photo, and
    mask pictures. Raises `InputError`, a `ValueError`, for an input that can't be judged. Thread-safe.

    With FAL_KEY set and without `offline`, missing depth maps are fetched from fal.ai at a charge, and
    standard error says so.
    """
    options = Options(
        gate, threshold, bool(img2img), bool(keep_furniture), images, force, depth_near, require_depth, review
    )
    pair = Pair(
        str(render_name),
        absolute(original_path),
        absolute(rendered_path),
        absolute(output_dir),
        name=safe_name(str(render_name)),
        ignore=tuple(map(_region, [ignore] if isinstance(ignore, str | Path) else ignore)),
        reference_depth=absolute(reference_depth) if reference_depth else None,
        render_depth=absolute(render_depth) if render_depth else None,
    )
    with Account(offline=offline, max_calls=max_fetches) as account:
        depth = PairDepth(account, depth_model, required=require_depth)
        try:
            (outcome,) = reviewed(_judged(pair, options, depth), options, account)
        finally:
            if account.paid_calls:
                console.tell(account.summary())
    return outcome.result


def _judged(pair: Pair, options: Options, depth: PairDepth) -> Iterator[Outcome]:
    for ready in depth.attach([pair]):
        if isinstance(ready, Unusable):
            raise InputError(ready.error)
        yield judge(options, ready)


def _region(given: Sequence[float] | AnyPath) -> Region:
    if isinstance(given, os.PathLike):
        return absolute(given)
    if isinstance(given, str):
        return parse_region(given)
    if not isinstance(given, Iterable):
        raise InputError("ignore takes a list of boxes, such as [(0.1, 0.2, 0.35, 0.6)]")
    return checked_box(given)
