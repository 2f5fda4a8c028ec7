"""The pictures that a result holds on to. All of it can be pickled."""

from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from validate_layout.common.arrays import Pixels
from validate_layout.common.files import read_bytes
from validate_layout.common.sources import Source
from validate_layout.model.cost import Cost
from validate_layout.model.remedy import Remedy
from validate_layout.model.result import Result


@dataclass(frozen=True)
class HeldPictures:
    cost: Cost
    draw: Callable[[Result], Pixels]
    originals: tuple[Source, Source] | None  # the photo and the render, where there is a place to mend

    def picture(self, result: Result) -> Image.Image:
        return Image.fromarray(self.draw(result))

    def remedy(self, result: Result) -> Remedy:
        from validate_layout.common.pictures import read_photo
        from validate_layout.fix.remedy import remedy_for
        from validate_layout.fix.route import without_mending

        if self.originals is None:
            return without_mending(result)
        return remedy_for(result, *(read_photo(source).pixels for source in self.originals))


def snapshot(source: Source) -> Source:
    """As it is now. Its owner may go on to delete the file, or to draw on the picture."""
    if source.path:
        return Source(source.name, data=read_bytes(source.path))
    if source.image is not None:
        return Source(source.name, image=source.image_copy())
    return source if source.array is None else Source(source.name, array=source.array.copy())
