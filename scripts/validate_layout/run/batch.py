"""Many pairs: names them, finds their depth, hands them to workers, and streams what comes back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.files import remove_abandoned_parts
from validate_layout.run.depth.pairs import PairDepth, on_shared_storage
from validate_layout.run.pair import judge
from validate_layout.run.request import SCHEMA, Options, Outcome, Pair, Result, Unusable
from validate_layout.store.names import Names

# Threads share one interpreter and one analysed reference. Past a few, they queue for the GIL.
THREADS_PER_WORKER = 3
_BYTES_PER_PAIR = 60 << 20
_BYTES_PER_PIXEL = 12  # of each picture: its decoding, its grey, its edges and the maps
_DEPTH_BYTES_PER_PIXEL = 20  # for ranking the depth maps at the render's size


def validate_pairs(
    pairs: Sequence[Pair | Unusable],
    options: Options,
    depth: PairDepth | None = None,
    *,
    jobs: int | None = None,
    dask_address: str | None = None,
    ordered: bool = True,
) -> Iterator[Outcome]:
    """Without `depth`, the maps at hand are used and none is fetched."""
    depth = depth or PairDepth(Account(offline=True), None, required=options.require_depth)
    names = Names()
    named = (replace(pair, name=names.claim(pair)) if isinstance(pair, Pair) else pair for pair in pairs)
    ready = depth.attach(named)
    outcomes = run_batch(
        partial(_work, options),
        map(on_shared_storage, ready) if dask_address else ready,
        jobs=jobs,
        total=len(pairs),
        ordered=ordered,
        threads_per_worker=THREADS_PER_WORKER,
        memory_of=_memory_of,
        dask_address=dask_address,
        unit="render",
    )
    for pair, outcome in outcomes:
        yield Outcome(_error(pair, outcome.message)) if isinstance(outcome, Failure) else outcome
    for folder in names.folders():
        remove_abandoned_parts(folder)  # of workers that died


def reviewed(outcomes: Iterable[Outcome], options: Options, account: Account) -> Iterable[Outcome]:
    """With a hosted review where the options ask for one. Without a key, that raises before any work."""
    if options.review is None:
        return outcomes
    from validate_layout.run.hosted import review_outcomes

    return review_outcomes(outcomes, options.review, account)


def _work(options: Options, pair: Pair | Unusable) -> Outcome | Failure:
    return judge(options, pair) if isinstance(pair, Pair) else Failure(pair.error)


def _error(pair: Pair | Unusable, message: str) -> Result:
    paths = {"reference": pair.reference, "render": pair.render}
    if isinstance(pair, Pair):
        known = (*paths.values(), pair.out, *(pair.maps or ()))
        message = message if any(str(path) in message for path in known) else f"{pair.render}: {message}"
    named = {key: str(path) if path else None for key, path in paths.items()}
    return {"schema": SCHEMA, "id": pair.id, **named, "overall": "ERROR", "error": message}


def _memory_of(pair: Pair | Unusable) -> int:
    from validate_layout.common.pictures import picture_size

    pixels = 0
    if isinstance(pair, Pair):
        with suppress(InputError):  # the worker reports it
            pixels = sum(width * height for width, height in map(picture_size, (pair.reference, pair.render)))
    has_depth = isinstance(pair, Pair) and pair.maps is not None
    return _BYTES_PER_PAIR + (_BYTES_PER_PIXEL + has_depth * _DEPTH_BYTES_PER_PIXEL) * pixels
