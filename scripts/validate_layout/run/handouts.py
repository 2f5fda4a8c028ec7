"""Packets that are handed to an agent's subagents, and the words that go with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from validate_layout.case import Case
from validate_layout.common.console import printable
from validate_layout.common.dependencies import command_line
from validate_layout.model.packet_key import Key
from validate_layout.model.result import Result
from validate_layout.run.work import Pair
from validate_layout.store import packets, released
from validate_layout.store.project import Project
from validate_layout.store.store import Store

MOST_PACKETS_A_TASK = 8  # a reviewer's attention wanes over a long list
_SAVE_EACH = (
    "Save each answer as answer.json in its folder or, if you can't write files, reply with all the answers "
    "as one JSON array."
)


@dataclass(frozen=True)
class Handout:
    key: Key
    folder: Path
    result: Result
    complaint: str = ""  # why an earlier answer to it was refused

    def to_dict(self) -> dict[str, str | None]:
        places = {
            "folder": self.folder,
            "prompt": self.folder / packets.PROMPT,
            "answer": self.folder / packets.ANSWER,
        }
        return {
            **{name: str(path) for name, path in places.items()},
            "task": task_for([self]),
            "look": "second" if self.key.focus else "first",
            "id": self.result.id,
            "reference": self.result.reference,
            "result": self.result.result_file,
        }


def hand_out(pair: Pair, case: Case, result: Result, *, another: bool = False) -> Handout:
    """The packet that the result waits for. One that is out already is not made again, unless `another`."""
    is_another = another and not result.disputed
    key = case.next_key(result.disputed, taken=lambda id: is_another and case.store.key(id) is not None)
    known = case.store.key(key.id)
    if known and (folder := packets.folder_of(known, pair.project)):
        key = known
    else:
        folder = packets.folder_for(key.id, pair.project)
        packets.write_packet(case.packet(key), folder)
    key = replace(key, name=str(pair.render), folder=str(folder))
    case.store.add_key(key)
    return Handout(key, folder, result)


def waiting_keys(store: Store, result_folders: Iterable[Path]) -> list[Key]:
    for folder in set(result_folders):
        for path, key in released.keys_beside_results(folder):
            store.add_key(key)
            path.unlink()
    return store.waiting_keys()


def instructions_for(handouts: Sequence[Handout], project: Project | None) -> str:
    """The tasks come last, since whatever followed might be passed on to the reviewer too."""
    results = list(dict.fromkeys(Path(handout.result.result_file or "") for handout in handouts))
    which: Sequence[str | Path] = results
    if project and all(result.is_relative_to(project.folder) for result in results):
        which = ["--project", project.folder]
    return (
        "When the answers are saved, record them with this. Add --not-blind if you answered yourself.\n"
        f"{printable(command_line('review', 'record', *which))}\n\n{_tasks_for(handouts)}"
    )


def _tasks_for(handouts: Sequence[Handout]) -> str:
    """All that an agent is to pass on. First looks go room by room, since one prompt serves them all."""
    groups: dict[object, list[Handout]] = defaultdict(list)
    for handout in {handout.key.id: handout for handout in handouts}.values():
        is_alone = handout.complaint and handout.key.id
        groups[is_alone or (None if handout.key.focus else handout.result.reference)].append(handout)
    step = MOST_PACKETS_A_TASK
    tasks = [
        task_for(group[at : at + step]) for group in groups.values() for at in range(0, len(group), step)
    ]
    if len(tasks) == 1:
        packet = f"Packet: {handouts[0].folder}\n" * (len(handouts) == 1)
        return f"{packet}Give a fresh reviewer these words and nothing else:\n\n{tasks[0]}"
    return numbered(tasks)


def numbered(tasks: Sequence[str]) -> str:
    listed = (f"\nTask {number}:\n{task}" for number, task in enumerate(tasks, 1))
    return "\n".join(
        ["Give each task to a fresh reviewer of its own, in these words and with nothing else.", *listed]
    )


def task_for(handouts: Sequence[Handout]) -> str:
    """All that a reviewer may be told."""
    first = handouts[0]
    if len(handouts) == 1:
        complaint = f" An earlier answer was refused: {first.complaint}." * bool(first.complaint)
        return (
            f"Read {first.folder / packets.PROMPT} and do what it says. Its pictures are in the same folder; "
            f"open nothing outside it. Save your answer as {first.folder / packets.ANSWER}, "
            f"or reply with it if you can't write files.{complaint}"
        )
    how = (
        "For each one, by itself and afresh, read its prompt.md and do what it says."
        if first.key.focus
        else "Read the first one's prompt.md once: it holds for all. Do what it says for each packet's A.png "
        'and B.png, by itself and afresh, with the folder\'s name as "packet".'
    )
    folders = "\n".join(str(handout.folder) for handout in handouts)
    return f"Each folder below is a packet. {how} Open nothing else. {_SAVE_EACH}\n{folders}"
