"""Puts a packet to a reviewer that can be called."""

import hashlib
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.answers import parse_answer
from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.fal.cache import fetch_once
from validate_layout.look.answer import answer_schema
from validate_layout.look.interpret import interpret
from validate_layout.look.packet import make_packet
from validate_layout.look.reviewers.eyes import Eyes, Reply
from validate_layout.model.result import Result
from validate_layout.model.review import Review


def ask(
    eyes: Eyes,
    reference: Pixels,
    render: Pixels,
    result: Result,
    ignored: Mask | None,
    *,
    cached: bool = False,
) -> Review:
    """A refusal or a malformed answer is asked for once more, and then raises InputError.

    With `cached`, an accepted answer is kept in the cache folder, and never paid for again.
    """
    seed = result.reference_sha256 + result.render_sha256
    packet = make_packet(reference, render, result, ignored, seed=seed, ending="jpg")
    pictures = list(packet.pictures.values())
    prompt = f"{packet.prompt}\nThe pictures are attached in the order listed above.\n"

    def review_of(reply: Reply) -> Review:
        if not reply.answer:
            raise InputError("it was a refusal, or empty")
        answer = reply.answer if isinstance(reply.answer, Mapping) else parse_answer(str(reply.answer))
        return replace(interpret(answer, packet.key, reference, render, by="hosted"), model=reply.model)

    def accepted() -> tuple[Reply, Review]:
        complaint = ""
        for _ in range(2):
            reply = eyes.look(list(pictures), prompt + complaint, answer_schema())
            try:
                return reply, review_of(reply)
            except InputError as error:
                fault = str(error)
                complaint = f"\nAn earlier answer was refused: {fault}. Reply with the JSON form alone.\n"
        raise InputError(f"the model's answer was malformed twice ({fault})")

    if not (cached and eyes.identity):
        return accepted()[1]
    question = hashlib.sha256(msgspec.json.encode([eyes.identity, prompt, pictures])).hexdigest()[:40]
    entry = files.cache_folder() / "answers" / f"{question}.json"
    fresh: list[Review] = []

    def fetch() -> bytes:
        reply, review = accepted()
        fresh.append(review)
        return msgspec.json.encode(reply)

    if not fetch_once(entry, fetch):
        try:
            return review_of(msgspec.json.decode(entry.read_bytes(), type=Reply))
        except ValueError:  # damaged, or accepted only by an older version
            files.write_bytes(entry, fetch())
    return fresh[0]
