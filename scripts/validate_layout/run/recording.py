"""Finds the packet that each answer belongs to, and records it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from validate_layout.common import console
from validate_layout.common.errors import InputError
from validate_layout.model.packet_key import Key
from validate_layout.model.result import Result
from validate_layout.present.words import label_of
from validate_layout.run.handouts import Handout, waiting_keys
from validate_layout.run.saved import changed_picture, pair_of, reopened
from validate_layout.store import packets
from validate_layout.store.project import Project
from validate_layout.store.store import Store


class Recording:
    """Of answers about these saved results. No picture is read but those that were answered."""

    def __init__(self, saved: Sequence[Result], project: Project | None, *, blind: bool) -> None:
        self._saved, self._project, self._blind = saved, project, blind
        self._by_hashes: dict[tuple[str, str], list[Result]] = {}
        for each in saved:
            self._by_hashes.setdefault((each.reference_sha256, each.render_sha256), []).append(each)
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
        self._done: set[str] = set()
        self._stale: set[str] = set()  # answered, about a picture that is no longer there
        self.refused: list[Handout] = []

    def answer_files(self) -> Iterator[tuple[Path, str]]:
        """Those that lie in the open packets, each with its packet's id."""
        for key, _, folder in self._waiting.values():
            if folder and (folder / packets.ANSWER).is_file():
                yield folder / packets.ANSWER, key.id

    def record(self, answer: Mapping[str, Any], found_in: str = "") -> Result:
        """The saved result that it is about. `found_in` is the packet in which the answer lay."""
        key = self._key_for(str(answer.get("packet") or found_in).strip())
        about = self._by_hashes.get(key.hashes, [])
        if (saved := next((each for each in about if not changed_picture(each)), None)) is None:
            self._stale.add(key.id)
            changed = changed_picture(about[0]) if about else key.name
            cause = "has changed or gone since its packet was made; validate it again, and have it looked at"
            raise InputError.about(changed or key.name, cause)
        _, case = reopened(saved, self._project)
        before = case.result()
        try:
            case.record(key, answer, blind=self._blind)
        except InputError as error:
            if folder := self._waiting.get(key.id, (None, None, None))[2]:
                self.refused.append(Handout(key, folder, before, str(error)))
            raise InputError(f"packet {key.id}: {error}; ask the reviewer to answer again") from None
        self._done.add(key.id)
        if before.is_decided:
            console.warn(f"{label_of(saved)}: the look is kept, but the user's decision stands")
        return saved

    def clear_away(self) -> list[Result]:
        """Call it last, since one packet's folder may hold the answers to all. Returns what still waits."""
        unanswered = []
        for key, store, folder in self._waiting.values():
            saved = next(iter(self._by_hashes.get(key.hashes, ())), None)
            if key.id in self._done | self._stale or saved is None:
                store.close_key(key)
                # A render that is gone may only have a new name, and then its answer will still do.
                if folder and (key.id not in self._stale or os.access(key.name, os.F_OK)):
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
