"""Puts a packet to a reviewer that can be called."""

import hashlib
from collections.abc import Callable, Mapping
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from validate_layout.common.answers import parse_answer
from validate_layout.common.arrays import Pixels
from validate_layout.common.errors import InputError
from validate_layout.look.answer import answer_schema, form_for
from validate_layout.look.packet import Packet
from validate_layout.look.read import read
from validate_layout.look.reviewers.eyes import Eyes, Reply
from validate_layout.model.finding import Side
from validate_layout.model.look import Look

# Takes a name, what fetches its content, and whether to fetch anew. Returns what is kept under that name.
Once: TypeAlias = Callable[[str, Callable[[], bytes], bool], bytes]


class Refused(InputError):
    """The reviewer answered, but not so that it can be believed."""


def ask(eyes: Eyes, packet: Packet, pictures: dict[Side, Pixels], once: Once) -> Look:
    """A refused answer is asked for once more. An accepted one is kept by `once`, and paid for once."""
    jpegs = dict(zip(packet.pictures, packet.files("jpg").values(), strict=True))
    schema = answer_schema(form_for(packet.key))
    prompt = f"{packet.prompt}\nThe pictures are attached in this order: {', '.join(packet.pictures)}.\n"
    fresh: list[Look] = []

    def look_of(reply: Reply) -> Look:
        if reply.is_cut_off:  # whatever is whole in it may be a draft
            raise InputError("it was cut off, being longer than the model's context or output limit allows")
        if not reply.answer:
            raise InputError("it was a refusal, or empty")
        answer = reply.answer if isinstance(reply.answer, Mapping) else parse_answer(str(reply.answer))
        return replace(read(packet.key, answer, pictures), by="hosted", model=reply.model)

    def accepted() -> Reply:
        complaint = ""
        for _ in range(2):
            reply = eyes.look(jpegs, prompt + complaint, schema)
            try:
                fresh.append(look_of(reply))
                return reply
            except InputError as error:
                eyes.on_refusal(fault := str(error))
                complaint = f"\nAn earlier answer was refused: {fault}. Reply with the JSON form alone.\n"
        raise Refused(
            f"the model's answer was refused twice: {fault}" + f". {eyes.remedy}" * bool(eyes.remedy)
        )

    if not eyes.identity:
        accepted()
        return fresh[0]
    name = hashlib.sha256(msgspec.json.encode([eyes.identity, prompt, [*jpegs.values()]])).hexdigest()[:40]
    kept = once(name, lambda: msgspec.json.encode(accepted()), False)
    if not fresh:
        try:
            return look_of(msgspec.json.decode(kept, type=Reply))
        except ValueError:  # damaged, or accepted only by an older version
            once(name, lambda: msgspec.json.encode(accepted()), True)
    return fresh[0]
