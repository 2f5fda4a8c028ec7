"""A test of reviewers that read files. Its work folder holds all that it keeps.

Each run reads every answer anew, so the figures are always those of today's rules.
"""

import math
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from validate_layout.case import Case
from validate_layout.common import files
from validate_layout.common.answers import parse_answer, parse_answers
from validate_layout.common.batch import Failure, run_batch
from validate_layout.common.errors import InputError
from validate_layout.model.packet_key import Key
from validate_layout.model.result import Result
from validate_layout.run.handouts import Handout, task_for
from validate_layout.run.trial.labelled import Labelled, Tried
from validate_layout.store import packets
from validate_layout.store.shelves import FolderShelf
from validate_layout.store.store import Store


@dataclass(frozen=True)
class Standing:
    tried: list[Tried]  # the pairs that wait for nothing
    due: list[tuple[Labelled, Handout]]


@dataclass
class _Progress:
    """Of one pair, by packet, since its two profiles mostly share their packets."""

    pair: Labelled
    results: dict[str, Result] = field(default_factory=dict)
    due: dict[str, Handout] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    refused: dict[str, list[str]] = field(default_factory=dict)
    had_second_look: bool = False

    def tried(self) -> Tried:
        faults = tuple(fault for faults in self.refused.values() for fault in faults)
        return Tried(self.pair, self.results, faults, len(self.accepted) + len(faults), self.had_second_look)


def advance(pairs: Sequence[Labelled], work: Path, jobs: int | None = None) -> Standing:
    """Reads the answers that lie in `work`, and writes the packets that are due."""
    standing = Standing([], [])
    for pair, progress in run_batch(partial(_advanced, files.absolute(work)), pairs, jobs=jobs, unit="pair"):
        if isinstance(progress, Failure):
            raise InputError(f"{pair.id}: {progress.message}")
        standing.due.extend((pair, handout) for handout in progress.due.values())
        if not progress.due:
            standing.tried.append(progress.tried())
    return standing


def hand_in(path: Path, work: Path) -> None:
    """Puts each answer in the file into its packet, for a reviewer that could not write there."""
    answers, fault = parse_answers(files.read_text(path))
    if fault:
        raise InputError.about(path, fault)
    for answer in answers:
        id = str(answer.get("packet", "")).strip()
        if not (id.isalnum() and (work / "packets" / id).is_dir()):
            raise InputError.about(path, f'an answer\'s "packet" is {id[:20]!r}, which is not in {work}')
        files.write_json(work / "packets" / id / packets.ANSWER, answer)


def tasks_of(due: Sequence[tuple[Labelled, Handout]], most: int) -> list[str]:
    """No reviewer gets two versions of one pair: what is alike in both would give the change away."""
    due = list({handout.key.id: (pair, handout) for pair, handout in due}.values())
    tasks = [[handout] for _, handout in due if handout.complaint]
    for is_second in (False, True):
        alike = [each for each in due if not each[1].complaint and bool(each[1].key.focus) == is_second]
        # Dealt out in turn like cards, so that neighbours in this order never meet.
        rooms = {pair.of: pair.reference for pair, _ in alike}
        alike.sort(key=lambda each: (rooms[each[0].of], each[0].of, each[1].key.id))
        hands = max([math.ceil(len(alike) / most), *Counter(pair.of for pair, _ in alike).values()])
        tasks += [[handout for _, handout in alike[hand::hands]] for hand in range(hands)]
    return [task_for(sorted(task, key=lambda handout: handout.key.id)) for task in tasks]


def _advanced(work: Path, pair: Labelled) -> _Progress:
    on_disk = Store([FolderShelf(work / "store")])  # measurements and keys, but no looks
    measurement = pair.case("redesign", on_disk).measurement
    progress = _Progress(pair)
    for profile in pair.right:
        case = pair.case(profile, Store())
        case.keep(measurement)
        asked = []
        while (result := case.result()).waiting_for and result.disputed not in asked:
            asked.append(result.disputed)
            progress.had_second_look |= bool(result.disputed) and profile == "redesign"
            key = case.next_key(result.disputed)
            if not _is_answered(case, _written(case, key, work, on_disk), work, progress):
                break
        progress.results[profile] = result
    return progress


def _written(case: Case, key: Key, work: Path, on_disk: Store) -> Key:
    """The key as it was when the packet was written, which is what an answer is about."""
    folder = work / "packets" / key.id
    if (known := on_disk.key(key.id)) and folder.is_dir():
        return known
    packets.write_packet(case.packet(key), folder)
    on_disk.add_key(key)
    return key


def _is_answered(case: Case, key: Key, work: Path, progress: _Progress) -> bool:
    """A refused answer is asked for once more. It is moved away, so that the next reviewer is fresh."""
    folder = work / "packets" / key.id
    latest, set_aside = folder / packets.ANSWER, work / "refused" / f"{key.id}.json"
    faults = progress.refused[key.id] = []
    for path in filter(Path.is_file, (set_aside, latest)):
        try:
            case.record(key, parse_answer(files.read_text(path)), blind=True)
        except InputError as error:
            faults.append(str(error))
        else:
            progress.accepted.add(key.id)
            return True
    if faults and not set_aside.is_file():
        set_aside.parent.mkdir(exist_ok=True)
        shutil.move(latest, set_aside)
    if len(faults) < 2:
        progress.due[key.id] = Handout(key, folder, case.result(), "".join(faults))
    return False
