"""Reads what earlier releases stored. No other module knows those forms."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.boxes import WHOLE_PICTURE, Box
from validate_layout.common.errors import InputError
from validate_layout.model.decision import Decision
from validate_layout.model.finding import Side
from validate_layout.model.frames import frame_of
from validate_layout.model.look import AspectChange, Element, Look, Shell
from validate_layout.model.measurement import IDENTITY, Matrix
from validate_layout.model.packet_key import Key
from validate_layout.model.question import Scope

_SHELLS: dict[str | None, Shell] = {"PASS": "same", "FAIL": "different"}
_BY_EYE: dict[str, Any] = {change: change for change in ("smaller", "larger", "moved")}
_STATES: dict[str, Any] = {
    "removed": "only in reference",
    "added": "only in render",
    "uncovered": "hidden in reference",
    "hidden": "hidden in render",
    **dict.fromkeys(_BY_EYE, "both"),
}


class _Difference(Struct):
    what: str
    change: str
    box: Box | None = None


class _Seen(Struct):
    shell: Shell
    elements: tuple[Element, ...] = ()
    changes: tuple[AspectChange, ...] = ()
    aspects: tuple[str, ...] = ()


class _Review(Struct, kw_only=True):
    """A look or a decision of version 0.1 or 0.2. The first listed differences, and no elements."""

    id: str = ""
    date: str = ""
    time: float | None = None
    by: str
    verdict: str | None = None
    reason: str = ""
    model: str | None = None
    blind: bool | None = None
    asked: Scope | None = None
    look: _Seen | None = None
    differences: tuple[_Difference, ...] | None = None


class _Key(Struct):
    id: str
    roles: dict[str, Side]
    hashes: dict[Side, str]
    view: Box  # a packet of version 0.1 had none, and can't be answered any more
    asked: Scope | None = None
    alignment: Matrix | None = None
    folder: str | None = None


def record_of(values: Any, photo: str, name: str | Path) -> Look | Decision:
    """A stored look or decision of any release. `photo` is the hash that it is filed under, if known."""
    if isinstance(values, dict) and "type" in values:
        if values.get("schema", 2) != 2:
            raise InputError.about(name, "it is from a newer version of validate-layout")
        form: Any = Look | Decision
        return files.convert(values, form, name)
    old = files.convert(values, _Review, name)
    scope = old.asked or Scope()
    if old.by == "user":
        return Decision(
            id=old.id,
            date=old.date,
            time=old.time or 0,
            verdict="PASS" if old.verdict == "PASS" else "FAIL",
            reason=old.reason,
            scope=scope,
            photo=(photo,) if photo else (),
        )
    seen = old.look or _Seen(
        _SHELLS.get(old.verdict, "unsure"), tuple(map(_element, old.differences or ())), aspects=scope.keep
    )
    return Look(
        **{field: getattr(old, field) for field in ("id", "date", "by", "model", "blind", "reason")},
        shell=seen.shell,
        elements=seen.elements,
        changes=seen.changes,
        scope=replace(scope, keep=seen.aspects),
        saw_nothing=not seen.elements and old.differences is None,
    )


def result_values(values: dict[str, Any], name: str | Path) -> dict[str, Any]:
    """A result file of an earlier release, with today's keys and its reviews in today's form."""
    if "version" in values:
        return values
    keep = values.get("keep", ["furniture"] if values.get("keep_furniture") else [])
    regions = values.get("ignore") if isinstance(values.get("ignore"), list) else []
    masks = values.get("mask_sha256") or [
        _hash_of_mask(r, values, name) for r in regions or () if isinstance(r, str)
    ]
    review = values.get("review") if isinstance(values.get("review"), dict) else None
    held = values.get("reviews")
    if review and not held:  # version 0.1 kept one review, and not its question
        boxes = [region for region in regions or () if not isinstance(region, str)]
        held = [{**review, "asked": {"keep": keep, "ignored_boxes": boxes, "ignored_masks": masks}}]
    photo = str(values.get("reference_sha256"))
    return {
        "looked": bool(review),
        **values,
        "keep": keep,
        "mask_sha256": masks,
        "reviews": [record_of(each, photo, name) for each in held] if isinstance(held, list) else None,
        # Only a gate that was named lets measuring pass a render, and `layout` was the default then.
        "require_review": bool(values.get("require_review")) or values.get("gate") != "ssim",
        "entry": _notes_mark(values, review),
    }


def key_of(values: Any, name: str | Path) -> Key:
    if isinstance(values, dict) and "frames" in values:
        return files.convert(values, Key, name)
    old = files.convert(values, _Key, name)
    return Key(
        id=old.id,
        roles=old.roles,
        hashes=(old.hashes.get("reference", ""), old.hashes.get("render", "")),
        frames={"reference": frame_of(old.view), "render": frame_of(old.view, old.alignment or IDENTITY)},
        is_aligned=old.alignment is not None,
        greyed=replace(old.asked or Scope(), keep=()),
        folder=old.folder or "",
    )


def keys_beside_results(folder: Path) -> Iterator[tuple[Path, Key]]:
    """Version 0.2 kept an open packet's key there."""
    for path in folder.glob("diff_*_result.key-*"):
        with suppress(InputError):
            key = key_of(files.read_json(path), path)
            yield path, replace(key, folder=str(files.absolute(folder / key.folder)))


def _element(difference: _Difference) -> Element:
    return Element(
        name=re.sub(r"(?i)^(the|an?) ", "", difference.what.rstrip(".")),
        kind=None,
        state=_STATES.get(difference.change, "replaced"),
        box=difference.box or WHOLE_PICTURE,
        seems=_BY_EYE.get(difference.change),
    )


def _hash_of_mask(path: str, values: dict[str, Any], name: str | Path) -> str:
    """Version 0.1 named its masks by path alone."""
    moved = files.followed(path, Path(str(values.get("result_file"))).parent, files.absolute(name).parent)
    return files.hash_if_readable(Path(moved)) or "gone"


def _notes_mark(values: dict[str, Any], review: dict[str, Any] | None) -> str:
    """The one that the release gave its entry, so that none is written twice."""
    parts = [values.get("fingerprint") or values, values.get("id"), review.get("id") if review else {}]
    if values.get("require_review") and not review:
        parts.append(values.get("overall"))
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]
