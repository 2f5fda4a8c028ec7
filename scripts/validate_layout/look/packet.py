"""All that a reviewer gets: pictures and a prompt, with no file name, score or metadata."""

import io
import random
import string
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Literal

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.png import encode_png
from validate_layout.look.close_ups import close_up, subject_of
from validate_layout.look.rulers import labelled, with_rulers
from validate_layout.look.views import aligned_frames, views, whole_frames
from validate_layout.model.finding import SIDES, Side
from validate_layout.model.look import Place
from validate_layout.model.measurement import Measurement
from validate_layout.model.packet_key import Key

OVERVIEW_TOKENS = 600  # of each whole picture in a second look, whose detail is in the close-ups
_PLAIN_SIGNS = "ACEFHKMNPRTUVWXY34679"  # none looks like another


@dataclass(frozen=True)
class Packet:
    pictures: dict[str, Image.Image]  # by label, in the order that the prompt lists them
    prompt: str
    key: Key

    def files(self, ending: Literal["png", "jpg"]) -> dict[str, bytes]:
        """Every agent's file viewer shows PNG. JPEG is a fraction of its size, for what is uploaded."""
        return {f"{label}.{ending}": _encoded(image, ending) for label, image in self.pictures.items()}


def key_for(measurement: Measurement, focus: Sequence[Place] = (), serial: int = 0) -> Key:
    """The same arguments always give the same key, so that an answer can be cached."""
    hashes = measurement.reference_sha256, measurement.render_sha256
    chance = random.Random(ascii((hashes, tuple(focus), serial)))
    aligned = None if focus else aligned_frames(measurement)
    return Key(
        id=f"{chance.getrandbits(32):08x}",
        roles=dict(zip("AB", chance.sample(SIDES, 2), strict=True)),
        hashes=hashes,
        frames=aligned or whole_frames(measurement),
        is_aligned=aligned is not None,
        focus=tuple(focus),
        mark="".join(chance.choices(_PLAIN_SIGNS, k=4)) if focus else "",
    )


def packet(measurement: Measurement, pictures: dict[Side, Pixels], key: Key) -> Packet:
    """A first look's or, where the key has a focus, a second look's."""
    if not key.focus:
        shown = views(pictures, key)
        images = {label: with_rulers(shown[role], label) for label, role in key.roles.items()}
        return Packet(images, _prompt("prompt.md", packet=key.id), key)
    shown = views(pictures, key, OVERVIEW_TOKENS)
    images = {label: labelled(shown[role], f"{label}   mark {key.mark}") for label, role in key.roles.items()}
    numbered = list(enumerate(key.focus, 1))
    images |= {f"place-{n}": close_up(measurement, pictures, key, place, n) for n, place in numbered}
    places = "\n".join(f"- Place {number}: {subject_of(place)}." for number, place in numbered)
    return Packet(images, _prompt("second_prompt.md", packet=key.id, places=places), key)


def _prompt(name: str, **values: str) -> str:
    return string.Template(resources.files(__package__).joinpath(name).read_text("utf-8")).substitute(values)


def _encoded(image: Image.Image, ending: str) -> bytes:
    if ending == "png":
        return encode_png(np.asarray(image))
    data = io.BytesIO()
    image.save(data, "JPEG", quality=90, subsampling=0)
    return data.getvalue()
