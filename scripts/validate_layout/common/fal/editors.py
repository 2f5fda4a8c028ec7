"""The image editors on fal.ai, and the form in which each takes its pictures."""

import re
from dataclasses import dataclass
from typing import Literal

from validate_layout.common.errors import InputError
from validate_layout.common.fal.models import ENDPOINT_ID

FILL = "fal-ai/flux-pro/v1/fill"
WITH_PHOTO = "fal-ai/nano-banana-2/edit"
LONG_SIDE = 1440  # of what is sent; most are billed by the megapixel

_OF_ONE_PICTURE = ("fal-ai/flux-pro/kontext", "fal-ai/flux-pro/kontext/max", "fal-ai/qwen-image-edit")
_LONGEST_PROMPTS = {"fal-ai/qwen-image-2/edit": 800}
_REWRITE_PROMPTS = ("fal-ai/qwen-image-2/edit",)


@dataclass(frozen=True)
class Editor:
    endpoint: str

    @property
    def takes(self) -> Literal["a mask", "one picture", "several pictures"]:
        if re.search(r"\b(fill|inpaint|inpainting)\b", self.endpoint):
            return "a mask"
        return "one picture" if self.endpoint in _OF_ONE_PICTURE else "several pictures"

    def arguments(self, pictures: list[str], prompt: str, seed: int) -> dict[str, object]:
        """`pictures` are addresses: the render's, then the mask's or the photo's. Raises past a limit."""
        if len(prompt) > (longest := _LONGEST_PROMPTS.get(self.endpoint, len(prompt))):
            raise InputError(f"{self.endpoint} takes {longest} characters, and the prompt has {len(prompt)}")
        given: dict[str, object] = {"image_urls": pictures}
        if self.takes != "several pictures":
            given = dict(zip(("image_url", "mask_url"), pictures, strict=False))
        if self.endpoint in _REWRITE_PROMPTS:
            given["enable_prompt_expansion"] = False
        return {**given, "prompt": prompt, "seed": seed, "output_format": "png"}


def editor_named(name: str) -> Editor:
    if not re.fullmatch(ENDPOINT_ID, name, re.ASCII):
        raise InputError(f"{name!r} is no model to inpaint with; give a fal id, such as {WITH_PHOTO}")
    return Editor(name)
