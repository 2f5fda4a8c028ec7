"""Puts a packet to a reviewer that can be called."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from validate_layout.common.arrays import Mask, Pixels
from validate_layout.common.errors import InputError
from validate_layout.common.packet import parse_answer
from validate_layout.look.answer import answer_schema
from validate_layout.look.interpret import interpret
from validate_layout.look.packet import make_packet
from validate_layout.model.result import Result
from validate_layout.model.review import Review

# Takes JPEGs, the prompt and the answer's JSON Schema. Raises InputError where it could not be asked.
Reviewer: TypeAlias = Callable[[list[bytes], str, dict[str, Any]], dict[str, Any] | str]


def ask(
    reviewer: Reviewer, reference: Pixels, render: Pixels, result: Result, ignored: Mask | None
) -> Review:
    """A refusal or a malformed answer is asked for once more, and then raises InputError."""
    packet = make_packet(
        reference, render, result, ignored, seed=result.reference_sha256 + result.render_sha256
    )
    prompt = f"{packet.prompt}\nThe pictures are attached in the order listed above.\n"
    complaint = ""
    for _ in range(2):
        reply = reviewer(list(packet.pictures.values()), prompt + complaint, answer_schema())
        try:
            answer = reply if isinstance(reply, Mapping) else parse_answer(str(reply or ""))
            return interpret(answer, packet.key, reference, render, by="hosted")
        except InputError as error:
            fault = str(error)
            complaint = f"\nAn earlier answer was refused: {fault}. Reply with the JSON form alone.\n"
    raise InputError(f"the model's answer was malformed twice ({fault})")
