"""One picture's depth map from fal.ai, paid for once."""

import tempfile
import threading
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, FalError, cache, models


class MapFetcher:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._failures: dict[Path, str] = {}  # a refusal may be billed, so no picture is tried twice in a run
        self._decoding = threading.Lock()  # one full-size photo in memory at a time

    def cached(self, photo_hash: str, endpoint: str) -> Path | None:
        path = _entry(photo_hash, endpoint)
        return path if path.exists() else None

    def fetch(self, photo: Path, photo_hash: str, endpoint: str) -> Path:
        path = _entry(photo_hash, endpoint)

        def checked_map() -> bytes:
            if path not in self._failures:
                try:
                    return _checked(models.estimate_depth(self._account, endpoint, self._reduced(photo)))
                except FalError as error:
                    self._failures[path] = str(error)
            raise InputError.about(photo, self._failures[path])

        cache.fetch_once(path, checked_map)
        return path

    def _reduced(self, photo: Path) -> bytes:
        from validate_layout.common.pictures import read_photo

        with self._decoding:
            pixels = read_photo(photo).pixels
            if int(pixels.max()) - int(pixels.min()) < 3:
                raise FalError("the picture is blank, so it was not sent")
            return models.reduced_copy(pixels)


def _entry(photo_hash: str, endpoint: str) -> Path:
    return cache.entry("depth", endpoint, photo_hash, suffix=".png")


def _checked(data: bytes) -> bytes:
    from validate_layout.measure.depth.file import read_depth

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "reply.png"
        files.write_bytes(path, data)
        try:
            read_depth(path)
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ")
            raise FalError(f"fal.ai's reply is no depth map: {cause}") from None
    return data
