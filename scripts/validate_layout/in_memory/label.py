"""The staging label, for a picture in memory."""

import os
from pathlib import Path

from PIL import Image

from validate_layout.common.errors import InputError
from validate_layout.common.pictures import read_photo
from validate_layout.common.sources import PictureInput, source_of
from validate_layout.present.report.disclosure import Label, as_jpeg, labelled


def label_as_staged(
    picture: PictureInput,
    words: str = Label.words,
    link: str = "",
    font: str | os.PathLike[str] | None = None,
) -> bytes:
    """A JPEG of the picture with `words` burnt in, and under them any `link` to the original.

    Its only metadata is IPTC's mark for a picture that a model has edited. `font` is a TrueType file, for
    letters that the usual fonts lack. Raises `InputError` where the label could not be read.
    """
    if not (
        isinstance(words, str) and isinstance(link, str) and words.strip() and (words + link).isprintable()
    ):
        raise InputError("a label's words and link are each one line of text, and the words can't be empty")
    label = Label(words.strip(), link.strip(), Path(font) if font else None)
    upright = Image.fromarray(read_photo(source_of(picture, "the picture")).pixels)
    return as_jpeg(labelled(upright, label), b"", label.xmp)
