"""Headings made from file names, without what a camera or a program put into them."""

import re
from collections import Counter
from collections.abc import Sequence

_EDGE, _END = r"(?<![^\W_])", r"(?![^\W_])"
_TIME = r"(?:(?:[ _T-]| at |, )\d{1,2}[-_.: ]?\d\d[-_.: ]?\d\d(?:\d{3}|Z)?(?:[ _][AP]M)?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOISE = re.compile(
    _EDGE
    + "(?:"
    + "|".join(
        [
            rf"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d{_TIME}",
            rf"{_MONTH}[ _]\d\d?,?[ _]20\d\d{_TIME}",
            r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            r"(?:img|dsc[fn]?|pxl|dji|gopr|mvimg|wa)(?:[-_ ]?e?\d{1,6})?",  # cameras and phones
            r"(?=[a-z]*\d[a-z]*\d)[a-z\d]{12,}|(?=[a-f]*\d[a-f]*\d)[a-f\d]{6,}",  # ids
            r"(?:seed[-_ ]?)?\d{5,}|0\d{3}|\d+x\d{3,}|[248]k",  # counters and sizes
            r"chatgpt|gemini|comfyui|midjourney|dall.?e|flux|sdxl|whatsapp|screenshot",
            r"generated|image|photo|render|input|output|result|download|untitled|final|copy",
            r"before|after|original|reference|jpe?g|png|webp|heic",
        ]
    )
    + ")"
    + _END
    + rf"|\(\d+\)|{_EDGE}v(?=\d+{_END})",  # a copy's number, and the v of a version
    re.IGNORECASE,
)


def as_words(name: str) -> str:
    """`modern_c` is "Modern C" and `living-room` is "Living room"; `mid-century_oak` keeps its hyphen."""
    gaps = r"[_\s]+" if re.search(r"[_\s]", name) else r"(?<!\d)-|-(?!\d)"
    words = [word.upper() if len(word) == 1 else word for word in re.split(gaps, name) if word]
    text = " ".join(words) or name
    return text[:1].upper() + text[1:]


def telling_words(name: str, room: str = "") -> str:
    """Empty where the name says nothing to a client. The room's name is left out: it stands above."""
    bare = _NOISE.sub("", name)
    gaps = r"[_\s]+" if re.search(r"[_\s]", bare.strip("_ ")) else r"[-_\s]+"
    text = " ".join(filter(None, (word.strip("-.,") for word in re.split(gaps, bare))))
    if room:
        text = re.sub(rf"^{re.escape(room)}\b[ -]*|[ -]*\b{re.escape(room)}$", "", text, flags=re.IGNORECASE)
    return as_words(f"{text} ") if re.search(r"[^\W\d_]{2}", text) else ""


def distinct(headings: Sequence[str], fallback: str) -> list[str]:
    """Those that are empty get the fallback and their place, and those that are alike get numbers."""
    named = [
        heading or (f"{fallback} {place}" if len(headings) > 1 else fallback)
        for place, heading in enumerate(headings, 1)
    ]
    counts, seen = Counter(map(str.casefold, named)), Counter[str]()
    numbered = []
    for heading in named:
        seen[key := heading.casefold()] += 1
        joint = ", no. " if heading[-1].isdigit() else " "
        numbered.append(f"{heading}{joint}{seen[key]}" if counts[key] > 1 else heading)
    return numbered
