"""All that can be done about one render's faults."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from PIL.Image import Image

Route: TypeAlias = Literal["nothing", "look", "draft", "inpaint", "render again"]


@dataclass(frozen=True)
class Remedy:
    """It has a mask and prompts only where inpainting can mend the render."""

    route: Route  # the next step
    advice: str
    prompt_hint: str = ""  # to add to the prompt of a new render
    mask: "Image | None" = field(default=None, repr=False)  # at the render's size, and white where to paint
    prompt: str | None = None  # what belongs under the mask, for a fill model, where that is known
    edit_prompt: str | None = None  # the same as orders, for an editor that follows them
    needs_photo: bool = False  # something of the photo must come back, so the editor has to see it
    draft: "Image | None" = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()

    @property
    def alpha_mask(self) -> "Image | None":
        """Clear where to paint, as OpenAI reads one. It holds no picture, and so stays far below 4 MB."""
        return self.mask and clear_on_black(self.mask)


def clear_on_black(mask: "Image") -> "Image":
    from PIL import Image, ImageOps

    clear = Image.new("RGBA", mask.size)
    clear.putalpha(ImageOps.invert(mask))
    return clear
