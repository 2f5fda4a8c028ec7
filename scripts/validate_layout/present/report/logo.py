"""A studio's logo, with nothing of the file but what is drawn."""

import base64
import io
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from PIL import Image

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.pictures import open_picture
from validate_layout.common.report.album import fitted

LARGEST = (720, 240)
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_NOT_DRAWN = {_SVG + name for name in ("metadata", "title", "desc", "script", "foreignObject")}
_KEPT_FOREIGN = (f"{_XLINK}href", "{http://www.w3.org/XML/1998/namespace}space")
# An <img> loads no other file, so such an address draws nothing and only tells of a machine.
_OTHER_FILES = re.compile(r"""/\*.*?\*/|@import[^;]*;?|url\((?!\s*["']?(?:#|data:))[^)]*\)""", re.DOTALL)


def logo_uri(path: Path) -> str:
    if path.suffix.lower() != ".svg":
        return _png_uri(fitted(open_picture(path).convert("RGBA"), *LARGEST))
    try:
        return _svg_uri(files.read_bytes(path))
    except (ElementTree.ParseError, ValueError, LookupError, OSError) as error:
        raise InputError.about(path, f"can't be read as SVG ({error})") from None


def _svg_uri(data: bytes) -> str:
    root = ElementTree.fromstring(data)  # which drops comments and instructions
    if root.tag != f"{_SVG}svg":
        raise ValueError("it does not begin with SVG's own element")
    for element in list(root.iter()):
        _clean(element)
    return _uri("svg+xml", ElementTree.tostring(root))


def _clean(element: ElementTree.Element) -> None:
    """Editors keep file names and folders in namespaces of their own, in metadata and in links."""
    element[:] = [child for child in element if child.tag.startswith(_SVG) and child.tag not in _NOT_DRAWN]
    for name, value in list(element.attrib.items()):
        if name.startswith(("{", "data-")) and name not in _KEPT_FOREIGN:
            del element.attrib[name]
        elif not name.endswith("href"):
            element.set(name, _OTHER_FILES.sub("", value))
        elif not value.startswith("#"):
            element.set(name, _embedded(value))
    if element.tag == f"{_SVG}style":
        element.text = _OTHER_FILES.sub("", element.text or "")


def _embedded(link: str) -> str:
    """A picture inside has metadata of its own. Any other link is dropped."""
    head, _, text = link.partition(",")
    if not head.startswith("data:image/"):
        return ""
    data = base64.b64decode(text) if head.endswith(";base64") else unquote_to_bytes(text)
    return _svg_uri(data) if "svg" in head else _png_uri(Image.open(io.BytesIO(data)))


def _png_uri(picture: Image.Image) -> str:
    picture.convert("RGBA").save(saved := io.BytesIO(), "PNG")
    return _uri("png", saved.getvalue())


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
