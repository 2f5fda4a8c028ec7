"""Many pairs: names them, finds their depth, hands them to workers, and streams what comes back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from validate_layout.common.batch import Failure, attempt, run_batch
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account
from validate_layout.common.files import remove_abandoned_parts, resolved
from validate_layout.model.result import Unusable
from validate_layout.run.depth.pairs import PairDepth, on_shared_storage
from validate_layout.run.export import again, case_of, export, is_at_hand
from validate_layout.run.work import Options, Outcome, Pair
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
    depth = depth or PairDepth(Account(offline=True), required=options.require_depth)
    labels = _labels([pair for pair in pairs if isinstance(pair, Pair)])
    names: dict[Path, Names] = {}

    def named(pair: Pair | Unusable) -> Pair | Unusable:
        if isinstance(pair, Unusable):
            return pair
        folder = resolved(pair.out)
        if folder not in names:
            names[folder] = Names(pair.out)
        name = names[folder].claim(pair.id, pair.reference, pair.render)
        return replace(pair, name=name, label=labels.get((pair.id, pair.render), pair.label))

    ready = depth.attach(map(named, pairs))
    work = partial(_work, replace(options, on_cluster=bool(dask_address)))
    on_workers = partial(
        run_batch,
        work,
        jobs=jobs,
        ordered=ordered,
        threads_per_worker=THREADS_PER_WORKER,
        memory_of=_memory_of,
        dask_address=dask_address,
        unit="render",
    )

    def outcomes() -> Iterator[tuple[Pair | Unusable, Outcome | Failure]]:
        """Workers are started at the first pair that needs one."""
        for done, pair in enumerate(ready):
            left = len(pairs) - done
            if left == 1 or isinstance(pair, Unusable) or is_at_hand(pair, options):
                yield pair, attempt(work, pair)
            else:
                yield from on_workers(chain([pair], ready), total=left)

    for pair, outcome in (
        on_workers(map(on_shared_storage, ready), total=len(pairs)) if dask_address else outcomes()
    ):
        if isinstance(outcome, Failure):
            yield Outcome(_unusable(pair, outcome.message), pair if isinstance(pair, Pair) else None)
        else:
            yield _brought_home(outcome)
    for folder in names:
        remove_abandoned_parts(folder)  # of workers that died


def _brought_home(outcome: Outcome) -> Outcome:
    """A worker on another machine can't see the store in this user's cache."""
    if not (outcome.pair and outcome.measurement):
        return outcome
    case = case_of(outcome.pair)
    case.keep(outcome.measurement)
    return again(outcome, case)


def _labels(pairs: Sequence[Pair]) -> dict[tuple[str, Path], str]:
    """For renders that would go by one name: as much of the end of each path as tells them apart."""
    groups: dict[str, set[tuple[str, Path]]] = defaultdict(set)
    for pair in pairs:
        groups[pair.label or pair.id].add((pair.id, pair.render))
    labels: dict[tuple[str, Path], str] = {}
    for group in (group for group in groups.values() if len(group) > 1):
        for length in range(1, 1 + max(len(render.parts) for _, render in group)):
            ends = {(id, render): Path(*render.parts[-length:]).as_posix() for id, render in group}
            if len(set(ends.values())) == len(group):
                break
        labels |= ends
    return labels


def _work(options: Options, pair: Pair | Unusable) -> Outcome:
    return export(pair, options) if isinstance(pair, Pair) else Outcome(pair)


def _unusable(pair: Pair | Unusable, message: str) -> Unusable:
    if isinstance(pair, Unusable):
        return pair
    known = (pair.reference, pair.render, pair.out, *(pair.maps or ()))
    message = message if any(str(path) in message for path in known) else f"{pair.render}: {message}"
    return Unusable(pair.id, message, pair.reference, pair.render)


def _memory_of(pair: Pair | Unusable) -> int:
    if isinstance(pair, Unusable):
        return 0
    from validate_layout.common.pictures import picture_size

    pixels = 0
    with suppress(InputError):  # the worker reports it
        pixels = sum(width * height for width, height in map(picture_size, (pair.reference, pair.render)))
    return _BYTES_PER_PAIR + (_BYTES_PER_PIXEL + bool(pair.maps) * _DEPTH_BYTES_PER_PIXEL) * pixels
