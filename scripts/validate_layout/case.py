"""One pair through the four steps: measure, packet, read and decide. Every door goes this way.

What is in the store needs no picture library, which is why some imports stand inside functions.
"""

import datetime
import hashlib
import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace as with_fields
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from validate_layout.common.arrays import Pixels
from validate_layout.common.boxes import Box
from validate_layout.common.errors import InputError, describe
from validate_layout.common.sources import Source
from validate_layout.model.decision import Decision, Word
from validate_layout.model.depth_request import DepthRequest
from validate_layout.model.finding import Side
from validate_layout.model.look import Look, Place
from validate_layout.model.measurement import ALGORITHM_VERSION, Measurement
from validate_layout.model.packet_key import Key
from validate_layout.model.question import Question, Scope
from validate_layout.model.region import Region
from validate_layout.model.result import Result
from validate_layout.store.store import Store
from validate_layout.verdict.decide import decide
from validate_layout.verdict.measured import verified_map

if TYPE_CHECKING:
    from validate_layout.look.packet import Packet
    from validate_layout.look.reviewers.eyes import Eyes
    from validate_layout.measure.classic import Comparison
    from validate_layout.measure.measure import Measured

MOST_PLACES = 4  # in one second look; more go into another


class Case:
    def __init__(
        self,
        photo: Source,
        render: Source,
        question: Question,
        store: Store,
        ignore: Sequence[Box | Source | str] = (),
        depth: DepthRequest | None = None,
    ) -> None:
        """Raises InputError, here or in any step, for an input that can't be judged."""
        self.photo, self.render, self.store, self.depth = photo, render, store, depth
        self._stamps = photo.stamp(), render.stamp()
        self.hashes = photo.sha256(), render.sha256()
        self.question, self._mask_warnings = ignoring(question, ignore, store)
        maps = depth and [*(source.sha256() for source in depth.maps), depth.near]
        self.measurement_id = _digest([ALGORITHM_VERSION, self.hashes, maps], 32)
        self.measured: Measured | None = None  # only where it was measured just now
        self._measurement = store.measurement(self.measurement_id)
        if depth and self._measurement and self._measurement.depth_ssim is None:
            self._measurement = None  # maps that could not be read may be an error this time
        self._pictures: dict[Side, Pixels] | None = None

    @property
    def is_measured(self) -> bool:
        return self._measurement is not None

    @property
    def measurement(self) -> Measurement:
        return self._measurement or self.measure()

    def measure(self, on_classic: Callable[["Comparison"], None] | None = None) -> Measurement:
        """Anew. `on_classic` gets the classic comparison, in another thread."""
        from validate_layout.measure.measure import measure

        self.measured = measure(self.photo, self.render, self.hashes, self.depth, on_classic)
        self.require_unchanged()
        return self.keep(self.measured.measurement)

    def keep(self, measurement: Measurement) -> Measurement:
        """One of this pair, wherever it was made."""
        self.store.add_measurement(self.measurement_id, measurement)
        self._measurement = measurement
        return measurement

    def result(self, tags: Mapping[str, str] = {}) -> Result:
        has_names = self.question.expect or self.question.ignore_names
        room = self.store.elements(self.hashes[0]) if has_names else ()
        result = decide(self.measurement, *self._records(), self.question, tags, room)
        maps = self.depth.maps if self.depth else (self.photo, self.render)
        inputs = {
            "reference": self.photo,
            "render": self.render,
            "reference_depth": maps[0],
            "render_depth": maps[1],
        }
        remarks = (f"{inputs[remark.about].name}: {remark.text}" for remark in self.measurement.remarks)
        return replace(
            result,
            id=self.render.path.stem if self.render.path else "render",
            reference=self.photo.path and str(self.photo.path),
            render=self.render.path and str(self.render.path),
            depth_near=self.depth and self.depth.near,
            warnings=tuple(dict.fromkeys([*remarks, *self._mask_warnings, *result.warnings])),
        )

    def pictures(self) -> dict[Side, Pixels]:
        from validate_layout.common.pictures import read_photo
        from validate_layout.measure.reference import reference_at

        self._pictures = self._pictures or {
            "reference": reference_at(self.photo, self.hashes[0]).photo().pixels,
            "render": read_photo(self.render).pixels,
        }
        self.require_unchanged()
        return self._pictures

    def findings_picture(self, result: Result) -> Pixels:
        return self.drawing()(result)

    def drawing(self) -> Callable[[Result], Pixels]:
        """What draws the findings picture. It needs neither the files nor the store, and can be pickled."""
        from validate_layout.verdict.findings_picture import draw_findings

        photo, render = self.measured.shown if self.measured else self.pictures().values()
        return partial(
            draw_findings, photo, render, verified=verified_map(self.measurement, self.question.ignored)
        )

    def next_key(
        self, disputed: Sequence[Place] = (), taken: Callable[[str], bool] = lambda id: False
    ) -> Key:
        """For a first look or, with `disputed` places, a second. It is one that no look has answered."""
        from validate_layout.look.packet import key_for

        answered = {look.packet for look in self._records()[0]}
        keys = (key_for(self.measurement, disputed[:MOST_PLACES], serial) for serial in count())
        return next(key for key in keys if key.id not in answered and not taken(key.id))

    def packet(self, key: Key) -> "Packet":
        from validate_layout.look.packet import packet

        return packet(self.measurement, self.pictures(), key)

    def record(self, key: Key, answer: Mapping[str, Any], *, blind: bool, model: str | None = None) -> None:
        """An agent's answer to a packet. Raises InputError, with what to put right, if it is refused."""
        from validate_layout.look.read import read

        self._add_look(replace(read(key, answer, self.pictures()), blind=blind, model=model))

    def look_with(self, eyes: "Eyes") -> list[str]:
        """Gets the looks that the verdict waits for. Returns a warning where one could not be had."""
        from validate_layout.look.ask import ask

        asked: list[tuple[Place, ...]] = []
        while (result := self.result()).waiting_for and result.disputed not in asked:
            asked.append(result.disputed)
            packet = self.packet(self.next_key(result.disputed))
            try:
                self._add_look(ask(eyes, packet, self.pictures(), self.store.paid_answer))
            except Exception as error:  # a caller's function may raise anything
                return [f"no {result.waiting_for}, so it can't pass: {describe(error)}"]
        return []

    def decide(
        self,
        verdict: Word,
        reason: str,
        scope: Scope | None = None,
        when: float | None = None,
        *,
        is_time_guessed: bool = False,
    ) -> None:
        """The user's word, on `scope` or else today's question. `when` it was given, if not just now."""
        if not (reason := reason.strip()):
            raise InputError("a decision needs a reason in a few words: the notes keep it")
        result, earlier = self.result(), self._records()[1]
        scope = scope or result.scope
        if when is None and result.review and result.is_decided:
            in_force = next(decision for decision in earlier if decision.id == result.review.id)
            if (in_force.verdict, in_force.reason, in_force.scope) == (verdict, reason, scope):
                return
        # Given now, it follows every other even where two machines' clocks disagree.
        now = max([time.time(), *(decision.time + 1e-3 for decision in earlier)])
        decision = Decision(
            id=_digest([verdict, reason, ascii(scope), now if when is None else when], 12),
            date=datetime.date.today().isoformat(),
            time=now if when is None else min(when, now),
            is_time_guessed=is_time_guessed,
            verdict=verdict,
            reason=reason,
            scope=scope,
            photo=(self.hashes[0], self.measurement.reference_pixels),
        )
        self.store.add(self.hashes, decision)
        self._records()  # which files it under the render's pixels too

    def require_unchanged(self) -> None:
        """Otherwise what is found in one picture would be filed under another's hash."""
        for source, stamp in zip((self.photo, self.render), self._stamps, strict=True):
            if source.stamp() != stamp:
                raise InputError.about(source.name, "was changed while it was being judged; try again")

    def _records(self) -> tuple[list[Look], list[Decision]]:
        measurement = self.measurement
        try:
            return self.store.records(measurement)
        except InputError as error:
            raise InputError.about(self.render.name, str(error)) from None

    def _add_look(self, look: Look) -> None:
        look = replace(look, date=datetime.date.today().isoformat())
        self.store.add(self.hashes, self.store.named(self.hashes[0], look))


def adopt(store: Store, copy: Result) -> None:
    """A result may come from another machine, or from a release that kept reviews nowhere else."""
    for record in copy.reviews or ():
        with suppress(InputError):  # nowhere to write
            store.add((copy.reference_sha256, copy.render_sha256), record)


def ignoring(
    question: Question, regions: Sequence[Box | Source | str], store: Store
) -> tuple[Question, list[str]]:
    """The question with these boxes, masks and elements' names left out, and any warnings about the masks."""
    ignored = Region.of_boxes(region for region in regions if isinstance(region, tuple))
    warnings: list[str] = []
    masks = [region for region in regions if isinstance(region, Source)]
    for mask in masks:
        region, remarks = freed_by(mask, store)
        ignored |= region
        warnings += [f"{mask.name}: {remark}" for remark in remarks]
    named = tuple(
        str(region.path or region.name) if isinstance(region, Source) else region
        for region in regions
        if not isinstance(region, str)
    )
    names = dict.fromkeys([*question.ignore_names, *(each for each in regions if isinstance(each, str))])
    question = with_fields(question, ignore_names=tuple(names))
    hashes = tuple(mask.sha256() for mask in masks)
    return with_fields(question, ignored=ignored, ignore=named, mask_hashes=hashes), warnings


def freed_by(mask: Source, store: Store) -> tuple[Region, list[str]]:
    """With any remarks on the mask. Raises InputError for a picture that is none."""

    def read() -> tuple[Region, list[str]]:
        from validate_layout.measure.masks import read_mask

        return read_mask(mask)

    return store.mask(mask.sha256(), read)


def _digest(parts: object, length: int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]
