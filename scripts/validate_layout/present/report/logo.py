"""A studio's logo, with nothing of the file but what is drawn."""

import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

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
        return _png_uri(path)
    try:
        root = ElementTree.fromstring(files.read_bytes(path))  # which drops comments and instructions
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError.about(path, f"is no SVG file ({error})") from None
    if root.tag != f"{_SVG}svg":
        raise InputError.about(path, "is no SVG file that a browser would show")
    for element in list(root.iter()):
        _clean(element)
    return _uri("svg+xml", ElementTree.tostring(root))


def _clean(element: ElementTree.Element) -> None:
    """Editors keep file names and folders in namespaces of their own, in metadata and in links."""
    element[:] = [child for child in element if child.tag.startswith(_SVG) and child.tag not in _NOT_DRAWN]
    for name, value in list(element.attrib.items()):
        is_foreign = name.startswith(("{", "data-")) and name not in _KEPT_FOREIGN
        if is_foreign or (name.endswith("href") and not value.startswith(("#", "data:"))):
            del element.attrib[name]
        elif not name.endswith("href"):
            element.set(name, _OTHER_FILES.sub("", value))
    if element.tag == f"{_SVG}style":
        element.text = _OTHER_FILES.sub("", element.text or "")


def _png_uri(path: Path) -> str:
    fitted(open_picture(path).convert("RGBA"), *LARGEST).save(saved := io.BytesIO(), "PNG")
    return _uri("png", saved.getvalue())


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
