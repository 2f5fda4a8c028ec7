"""Finds the packet that each answer belongs to, and records it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from validate_layout.common.errors import InputError
from validate_layout.model.packet_key import Key
from validate_layout.model.result import Result
from validate_layout.run.handouts import Handout, waiting_keys
from validate_layout.run.saved import pair_of, reopened
from validate_layout.store import packets
from validate_layout.store.project import Project
from validate_layout.store.store import Store


class Recording:
    """Of answers about these saved results. No picture is read but those that were answered."""

    def __init__(self, saved: Sequence[Result], project: Project | None, *, blind: bool) -> None:
        self._saved, self._project, self._blind = saved, project, blind
        self._by_hashes = {(each.reference_sha256, each.render_sha256): each for each in saved}
        self._by_render = {each.render: each for each in saved}
        self._waiting: dict[str, tuple[Key, Store, Path | None]] = {}
        folders = [Path(each.result_file or "").parent for each in saved]
        pairs = [] if project else [pair_of(each) for each in saved]
        homes = {(pair.project, pair.render.parent): pair for pair in pairs}.values()
        stores = [
            (Store.on_disk(pair.project, (pair.render, pair.reference)), pair.project) for pair in homes
        ]
        self._homes = stores or [(Store.on_disk(project), project)]
        for store, home in self._homes:
            for key in waiting_keys(store, folders):
                if key.hashes in self._by_hashes or key.name in self._by_render:
                    self._waiting[key.id] = key, store, packets.folder_of(key, home)
        self._done: list[str] = []
        self.refused: list[Handout] = []

    def answer_files(self) -> Iterator[tuple[Path, str]]:
        """Those that lie in the open packets, each with its packet's id."""
        for key, _, folder in self._waiting.values():
            if folder and (folder / packets.ANSWER).is_file():
                yield folder / packets.ANSWER, key.id

    def record(self, answer: Mapping[str, Any], found_in: str = "") -> Result:
        """The saved result that it is about. `found_in` is the packet in which the answer lay."""
        key = self._key_for(str(answer.get("packet") or found_in).strip())
        if (saved := self._by_hashes.get(key.hashes)) is None:
            self._done.append(key.id)  # no answer to it will ever do
            raise InputError.about(key.name, "has changed since its packet was made, so it needs a new look")
        _, case = reopened(saved, self._project)
        if (before := case.result()).is_decided:
            self._done.append(key.id)
            raise InputError(f"the user has decided {saved.label or saved.id}; only `decide` can change that")
        try:
            case.record(key, answer, blind=self._blind)
        except InputError as error:
            if folder := self._waiting.get(key.id, (None, None, None))[2]:
                self.refused.append(Handout(key, folder, before, str(error)))
            raise InputError(f"packet {key.id}: {error}; ask the reviewer to answer again") from None
        self._done.append(key.id)
        return saved

    def clear_away(self) -> list[Result]:
        """Call it last, since one packet's folder may hold the answers to all. Returns what still waits."""
        unanswered = []
        for key, store, folder in self._waiting.values():
            saved = self._by_hashes.get(key.hashes)
            if key.id in self._done or saved is None or saved.is_decided:
                store.close_key(key)
                if folder:
                    packets.clear_away(folder)
            elif saved.waiting_for and all(key.id != handout.key.id for handout in self.refused):
                unanswered.append(saved)
        self.refused = [handout for handout in self.refused if handout.key.id not in self._done]
        return unanswered

    def _key_for(self, id: str) -> Key:
        source = self._saved[0].result_file if len(self._saved) == 1 else "these results"
        if not id:
            if len(self._waiting) > 1:
                raise InputError('does not say which "packet" it answers')
            if not self._waiting:
                raise InputError(f"no review packet was made from {source}; make one with `review.py packet`")
            (id,) = self._waiting
        for store, _ in self._homes:
            if (key := store.key(id)) and (key.hashes in self._by_hashes or key.name in self._by_render):
                return key
        raise InputError(f"answers packet {id[:20]}, which was not made from {source}")
