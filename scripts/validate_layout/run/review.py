"""Looks and decisions for saved results: writes a packet, records its answer, records the user's word."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.files import content_hash
from validate_layout.model.measurement import Verdict
from validate_layout.model.question import Question
from validate_layout.model.result import Result
from validate_layout.model.review import Review
from validate_layout.run.project_results import latest_results
from validate_layout.run.settle import current, noted, settled, with_review
from validate_layout.store import packets
from validate_layout.store.notes import NotesFile
from validate_layout.store.packets import SavedPacket
from validate_layout.store.results import ignored_regions, load_result, unchanged_pictures
from validate_layout.store.reviews import projects_of


def open_result(path: Path) -> Result:
    """A saved result whose pictures are still the ones that were measured."""
    result = load_result(path)
    unchanged_pictures(result)
    return result


def pictures_of(result: Result) -> tuple[Pixels, Pixels, Mask | None]:
    """The reference, the render and what is ignored in them."""
    from validate_layout.common.pictures import read_photo
    from validate_layout.measure.ignore import ignore_mask

    reference, render = (read_photo(path).pixels for path in unchanged_pictures(result))
    regions = ignored_regions(result)
    masks = (region for region in regions if isinstance(region, Path))
    for mask, content in zip(masks, result.mask_sha256, strict=False):
        if content_hash(mask) != content:
            raise InputError.about(mask, "has changed since the render was measured; validate it again")
    return reference, render, ignore_mask(regions)


def packet_for(result: Result, *, reuse: bool = False) -> SavedPacket:
    """With `reuse`, a packet that still waits for its answer is not made again."""
    from validate_layout.look.packet import make_packet

    for packet in packets.open_packets(result):
        if not packet.is_about(result):
            packets.clear_away(packet)
        elif reuse and packet.folder and packet.key.asked == result.question:
            return packet
    reference, render, ignored = pictures_of(result)
    return packets.save_packet(make_packet(reference, render, result, ignored), result)


def answered_packet(results: Sequence[Result], answer: Mapping[str, Any]) -> tuple[Result, SavedPacket]:
    """The result and the packet that an answer belongs to."""
    id = str(answer.get("packet") or "").strip()
    made = [(result, packet) for result in results for packet in packets.open_packets(result, id)]
    if not made and id:
        recorded = ((result, packets.recorded_packet(result, id)) for result in results)
        made = [(result, packet) for result, packet in recorded if packet and packet.is_about(result)][:1]
    if len(made) > 1:
        raise InputError('does not say which "packet" it answers')
    if not made:
        source = results[0].result_file if len(results) == 1 else "these results"
        raise InputError(
            f"answers packet {id}, which was not made from {source}"
            if id
            else f"no review packet was made from {source}; make one with `review.py packet`"
        )
    result, packet = made[0]
    if not packet.is_about(result):
        raise InputError(f"{result.render}: has changed since the packet was made; make a new one")
    return result, packet


def record_look(result: Result, packet: SavedPacket, answer: Mapping[str, Any], *, blind: bool) -> Result:
    from validate_layout.look.interpret import interpret

    if (in_force := current(result).review) and in_force.is_decision:
        raise InputError(f"the user has decided {result.label or result.id}; only `decide` can change that")
    reference, render, _ = pictures_of(result)
    try:
        review = interpret(answer, packet.key, reference, render, by="agent")
    except InputError as error:
        raise InputError(f"packet {packet.key.id}: {error}; ask the reviewer to answer again") from None
    return _noted_in_its_project(with_review(result, replace(review, blind=blind)))


def record_decision(result: Result, verdict: Verdict, reason: str, asked: Question | None = None) -> Result:
    if not reason.strip():
        raise InputError("--reason needs some words: the notes keep them")
    result = with_review(
        result, Review(by="user", verdict=verdict, reason=reason.strip(), asked=asked or result.question)
    )
    return _noted_in_its_project(result)


def note_copies(reviewed: Sequence[Result]) -> None:
    """A review holds for every copy of its render, so their results and entries change too."""
    contents = {(result.reference_sha256, result.render_sha256) for result in reviewed}
    renders, hashes = {result.render for result in reviewed}, {render for _, render in contents}
    for project in {project for result in reviewed for project in projects_of(result) if project.is_writable}:
        for copy in latest_results(project, lambda r: r.render_sha256 in hashes and r.render not in renders):
            if (copy.reference_sha256, copy.render_sha256) in contents:
                _noted_in_its_project(settled(copy))


def _noted_in_its_project(result: Result) -> Result:
    """A project's render that was validated as a loose file has its decision noted too."""
    kept = (
        project.notes for project in projects_of(result) if project.is_writable and project.notes.is_file()
    )
    notes = Path(result.notes) if result.notes else next(kept, None)
    return noted(result, NotesFile(notes)) if notes else result
