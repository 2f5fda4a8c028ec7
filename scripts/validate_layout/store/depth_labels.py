"""What is known about a depth map on disk: which endpoint made it, and from which photo."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import models


@dataclass(frozen=True)
class Label:
    endpoint: str | None = None
    photo_hash: str | None = None

    def is_stale(self, photo_hash: str) -> bool:
        return self.photo_hash not in (None, photo_hash)


def read_label(depth_map: Path) -> Label:
    """Our own record, while it still describes this file; else the one that /preprocess-room keeps."""
    ours = _lenient_json(_sidecar(depth_map))
    if _field(ours, "map_sha256") and _field(ours, "map_sha256") == files.content_hash(depth_map):
        return Label(_field(ours, "endpoint"), _field(ours, "photo_sha256"))
    theirs = _lenient_json(depth_map.with_name("metadata.json"))
    described = Path(_field(theirs, "maps", "depth", "file") or "depth_map.png").name
    if depth_map.name not in (described, "depth_map.png"):
        return Label()
    # An agent writes that file, so the id may stand inside other words.
    provider = _field(theirs, "maps", "depth", "provider") or ""
    for endpoint in models.DEPTH_ENDPOINTS.values():
        if endpoint.removeprefix("fal-ai/") in provider:
            return Label(endpoint)
    other = re.search(models.ENDPOINT_ID, provider)
    return Label(other[0] if other else None)


def save_labelled(target: Path, data: bytes, endpoint: str, photo_hash: str) -> None:
    """The record goes first: a map without it would be taken for another endpoint's."""
    record = {
        "endpoint": endpoint,
        "photo_sha256": photo_hash,
        "map_sha256": hashlib.sha256(data).hexdigest(),
    }
    files.write_json(_sidecar(target), {"schema": 1, **record})
    files.write_bytes(target, data)


def _sidecar(depth_map: Path) -> Path:
    return depth_map.with_suffix(".source.json")


def _lenient_json(path: Path) -> Any:
    try:
        return files.read_json(path)
    except InputError:
        return None


def _field(value: Any, *names: str) -> str | None:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
