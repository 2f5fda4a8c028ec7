"""What a staged picture says of itself: a label in its pixels for people, and IPTC's mark for programs."""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias
from xml.sax.saxutils import escape

from PIL import Image, ImageDraw, ImageFont

from validate_layout.common.errors import InputError

_Font: TypeAlias = ImageFont.FreeTypeFont | ImageFont.ImageFont

_LETTER_SHARE = 0.04  # of the longer side, so that it can be read in a listing's thumbnail
_LINK_SHARE = 0.55  # of the letters of the words
_LEAST_LETTER = 6  # pixels
# Pillow's own font has no accents. Windows, macOS and most Linux desktops each have one of these.
_SYSTEM_FONTS = ("arial.ttf", "Arial.ttf", "DejaVuSans.ttf")
_XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">
<Iptc4xmpExt:DigitalSourceType>{}</Iptc4xmpExt:DigitalSourceType>
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""
_EDITED_BY_A_MODEL = "http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia"


@dataclass(frozen=True)
class Label:
    words: str = "Virtually staged"
    link: str = ""  # to the original
    font: Path | None = None

    @property
    def xmp(self) -> bytes:
        return _XMP.format(_EDITED_BY_A_MODEL, escape(f"{self.words} {self.link}".strip())).encode()


def labelled(render: Image.Image, label: Label) -> Image.Image:
    """Raises InputError where the label could not be read on it."""
    copy, font = render.convert("RGB"), _font_for(label)
    size = max(min(_LETTER_SHARE * max(copy.size), copy.width / 11, copy.height / 6), _LEAST_LETTER)
    margin = size * 0.6
    room = copy.width - 4 * margin
    lines = _fitted(label.words, font, size, room) + _fitted(label.link, font, size * _LINK_SHARE, room)
    bottom = copy.height - margin
    top = bottom - size * 0.4 - sum(height for _, _, height in lines)
    if top < copy.height / 2:
        raise InputError("the label would cover half of the picture; shorten it in the project's settings")
    width = max(face.getlength(text) for text, face, _ in lines)
    pen = ImageDraw.Draw(copy, "RGBA")
    pen.rounded_rectangle((margin, top, width + 3 * margin, bottom), size * 0.2, fill=(0, 0, 0, 200))
    top += size * 0.2
    for text, face, height in lines:
        pen.text((2 * margin, top + height / 2), text, "white", face, anchor="lm")
        top += height
    return copy


def as_jpeg(picture: Image.Image, comment: bytes, xmp: bytes = b"") -> bytes:
    """With no other metadata: a phone's photo says where it was taken."""
    picture.save(data := io.BytesIO(), "JPEG", quality=95, subsampling=0, comment=comment, xmp=xmp)
    return data.getvalue()


def _fitted(text: str, font: Path | str | None, size: float, room: float) -> list[tuple[str, _Font, float]]:
    """Lines, each with its font and height. Long text shrinks to half its size at most, and then wraps."""
    if not text:
        return []
    size = max(min(size, 0.97 * size * room / _at(font, size).getlength(text)), size / 2, _LEAST_LETTER)
    face, lines = _at(font, size), []
    while text:
        end = next((n for n in range(1, len(text)) if face.getlength(text[: n + 1]) > room), len(text))
        if end < len(text) and " " in text[: end + 1]:
            end = text.rindex(" ", 0, end + 1)
        lines.append((text[:end], face, size * 1.3))
        text = text[end:].lstrip()
    return lines


def _font_for(label: Label) -> Path | str | None:
    """The first that has every letter. A row of empty boxes would disclose nothing."""
    letters = set(label.words + label.link) - {" "}
    for font in [label.font] if label.font else [None, *_SYSTEM_FONTS]:
        with suppress(OSError):
            face = _at(font, 20)
            no_letter = bytes(face.getmask("\uffff"))
            if all(bytes(face.getmask(letter)) != no_letter for letter in letters):
                return font
    if label.font:
        raise InputError.about(label.font, "is no font that has every letter of the label")
    raise InputError('no font here has every letter of the label; name one as "label_font" in the settings')


def _at(font: Path | str | None, size: float) -> _Font:
    return ImageFont.truetype(font, size) if font else ImageFont.load_default(size)
