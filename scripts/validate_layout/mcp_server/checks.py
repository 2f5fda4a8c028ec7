"""`check_renders` and `record_look`: the batches that are open, and what each needs next."""

import io
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

import msgspec

from validate_layout.common import files
from validate_layout.common.answers import parse_answer
from validate_layout.common.errors import InputError
from validate_layout.mcp_server import words
from validate_layout.mcp_server.allowed import Allowed
from validate_layout.mcp_server.batch import MOST_REFUSALS, Batch
from validate_layout.mcp_server.finding import Asked
from validate_layout.mcp_server.replies import Reply

SECONDS_A_CALL = 15.0  # after these, no further render is begun; some hosts give up after a minute
MOST_OPEN = 16  # each holds two pictures; one that is dropped is taken up again from its bookmark


class Bookmark(msgspec.Struct):
    """Where a batch stood when a packet went out, so that its answer is still taken after a restart."""

    asked: Asked
    refusals: dict[str, int]


class Checks:
    def __init__(self, allowed: Allowed) -> None:
        self._allowed = allowed
        self._open: list[Batch] = []  # a model may start several at once; the last is the latest

    def check(self, asked: Asked) -> Reply:
        if asked == Asked():
            return words.contents(self._allowed.root)
        until = time.monotonic() + SECONDS_A_CALL
        batch = self._opened(asked)
        if not (batch.done or batch.waiting):
            self._allowed.account.try_again()
        return self._next(batch, until, with_prompt=True)

    def record(self, given: Mapping[str, Any] | str) -> Reply:
        until = time.monotonic() + SECONDS_A_CALL
        answer, fault = _parsed(given)
        latest = next((each.waiting.key.id for each in reversed(self._open) if each.waiting), "")
        batch = self._waiting_for(latest if fault else str(answer.get("packet") or "").strip())
        assert batch.waiting
        key = batch.waiting.key
        try:
            batch.waiting.case.require_unchanged()
        except InputError:
            lead = "A picture was replaced meanwhile, so that answer was not recorded. "
            return self._next(batch, until, lead=lead)
        if not (fault := fault or batch.record(answer)):
            return self._next(batch, until, lead="Recorded. ")
        batch.refusals[key.id] += 1
        if batch.refusals[key.id] < MOST_REFUSALS:
            lead = f"That answer was refused: {fault[:500]}. You have one more try. "
            return self._next(batch, until, lead=lead, with_prompt=True)
        return self._next(batch, until, lead=f"Refused again: {fault[:500]}. That render goes without. ")

    def _opened(self, asked: Asked, refusals: Mapping[str, int] = {}) -> Batch:
        """The same call again goes on where it was, unless its files or settings are others by now."""
        remarks: list[str] = []
        with _told_to(remarks):
            new = Batch(self._allowed, asked, refusals)
        new.remarks += remarks
        batch = next((each for each in self._open if each.asked == asked and each.work == new.work), new)
        self._open = [*(each for each in self._open if each.asked != asked), batch][-MOST_OPEN:]
        return batch

    def _waiting_for(self, id: str) -> Batch:
        waiting = {batch.waiting.key.id: batch for batch in self._open if batch.waiting}
        if not id and len(waiting) == 1:
            (id,) = waiting
        if id in waiting:
            return waiting[id]
        if id.isascii() and id.isalnum() and len(id) < 20 and (path := _bookmark_file(id)).is_file():
            mark = files.convert(files.read_json(path), Bookmark, path)
            batch = self._opened(mark.asked, mark.refusals)
            self._advance(batch, time.monotonic() + SECONDS_A_CALL)
            if batch.waiting and batch.waiting.key.id == id:
                return batch
        cause = f"no packet {id[:20]} waits for an answer" if id else 'it names no "packet"'
        raise InputError(f"{cause}. Call check_renders again with the same arguments, to see what is needed")

    def _next(self, batch: Batch, until: float, *, lead: str = "", with_prompt: bool = False) -> Reply:
        # The long rules are those of a first look, which a batch's first packet need not be.
        had_rules = batch.has_shown_rules and not with_prompt
        self._open.sort(key=lambda each: each is batch)
        self._advance(batch, until)
        if batch.waiting:
            key = batch.waiting.key
            batch.has_shown_rules |= not key.focus
            place = f"render {len(batch.done) + 1} of {batch.total}"
            shown = batch.waiting.case.packet(key)
            return words.packet(shown, place, with_prompt=bool(key.focus) or not had_rules, lead=lead)
        if not batch.is_finished:
            how = "Call check_renders again with the same arguments to go on."
            return [f"{lead}{len(batch.done)} of {batch.total} renders are done. {how}"]
        self._open.remove(batch)
        paid = self._allowed.account.summary().splitlines()
        remarks = [*(f"Since the server started: {line}" for line in paid), *batch.remarks]
        text, *pictures = words.verdicts(batch.verdicts(), remarks, batch.project)
        return [f"{lead}{text}", *pictures]

    def _advance(self, batch: Batch, until: float) -> None:
        if batch.waiting:
            with suppress(OSError):
                _bookmark_file(batch.waiting.key.id).unlink()
        with _told_to(batch.remarks):
            batch.advance(until)
        if batch.waiting:
            mark = Bookmark(batch.asked, dict(batch.refusals))
            with suppress(InputError):  # nowhere to write; the same call again gives the same packet
                files.write_json(_bookmark_file(batch.waiting.key.id), msgspec.to_builtins(mark))


def _parsed(given: Mapping[str, Any] | str) -> tuple[Mapping[str, Any], str]:
    """The answer, or else what is wrong with its text."""
    try:
        return (parse_answer(given) if isinstance(given, str) else given), ""
    except InputError as error:
        return {}, str(error)


def _bookmark_file(packet: str) -> Path:
    return files.cache_folder() / "mcp" / f"{packet}.json"


@contextmanager
def _told_to(remarks: list[str]) -> Iterator[None]:
    """The core tells its warnings on standard error, which no host shows."""
    with redirect_stderr(io.StringIO()) as told:
        yield
    remarks += told.getvalue().splitlines()
