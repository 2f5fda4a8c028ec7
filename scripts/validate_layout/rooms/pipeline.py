"""Many pairs: names them, hands them to workers, and streams what comes back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from validate_layout.rooms.judge import judge
from validate_layout.rooms.output.names import Names
from validate_layout.rooms.request import SCHEMA, Options, Outcome, Pair, Result, Unusable
from validate_layout.shared.batch import Failure, run_batch
from validate_layout.shared.errors import InputError
from validate_layout.shared.files import remove_abandoned_parts

# Threads share one interpreter and one analysed reference. Past a few, they queue for the GIL.
THREADS_PER_WORKER = 3
_BYTES_PER_PAIR = 60 << 20
_BYTES_PER_PIXEL = 12  # of each picture: its decoding, its grey, its edges and the maps


def validate_pairs(
    pairs: Sequence[Pair | Unusable],
    options: Options,
    *,
    jobs: int | None = None,
    dask_address: str | None = None,
    ordered: bool = True,
) -> Iterator[Outcome]:
    names = Names()
    named = (replace(pair, name=names.claim(pair)) if isinstance(pair, Pair) else pair for pair in pairs)
    outcomes = run_batch(
        partial(_work, options),
        named,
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


def _work(options: Options, pair: Pair | Unusable) -> Outcome | Failure:
    return judge(options, pair) if isinstance(pair, Pair) else Failure(pair.error)


def _error(pair: Pair | Unusable, message: str) -> Result:
    paths = {"reference": pair.reference, "render": pair.render}
    if isinstance(pair, Pair) and not any(str(path) in message for path in (*paths.values(), pair.out)):
        message = f"{pair.render}: {message}"
    named = {key: str(path) if path else None for key, path in paths.items()}
    return {"schema": SCHEMA, "id": pair.id, **named, "overall": "ERROR", "error": message}


def _memory_of(pair: Pair | Unusable) -> int:
    from validate_layout.shared.pictures import picture_size

    pixels = 0
    if isinstance(pair, Pair):
        with suppress(InputError):  # the worker reports it
            pixels = sum(width * height for width, height in map(picture_size, (pair.reference, pair.render)))
    return _BYTES_PER_PAIR + _BYTES_PER_PIXEL * pixels
