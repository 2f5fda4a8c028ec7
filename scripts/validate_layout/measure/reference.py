"""Keeps the latest references decoded and analysed, so that all the renders of a room share that work."""

import threading
from collections import OrderedDict

from validate_layout.common.pictures import Photo, pixels_sha256, read_photo
from validate_layout.common.sources import Source
from validate_layout.measure.classic import Layers, layers
from validate_layout.measure.study import Study, study

_MOST_ROOMS = 4
_MOST_PIXELS = 25_000_000  # of the rooms kept beside the one in use


class Reference:
    """Each part is made once, by the first thread that needs it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._photo: Photo | None = None
        self._study: Study | None = None
        self._layers: Layers | None = None
        self._pixels_sha256 = ""
        self._reading, self._studying, self._layering = (threading.Lock() for _ in range(3))

    def photo(self) -> Photo:
        with self._reading:
            self._photo = self._photo or read_photo(self._source)
            return self._photo

    def study(self) -> Study:
        with self._studying:
            self._study = self._study or study(self.photo().pixels, self.photo().clear)
            return self._study

    def pixels_sha256(self) -> str:
        self._pixels_sha256 = self._pixels_sha256 or pixels_sha256(self.photo().pixels)
        return self._pixels_sha256

    def layers(self, size: tuple[int, int]) -> Layers:
        with self._layering:
            if self._layers is None or self._layers.grey.shape[::-1] != size:
                self._layers = layers(self.photo().pixels, size)
            return self._layers

    def pixel_count(self) -> int:
        photo, sized = self._photo, self._layers
        return max(photo.pixels.size // 3 if photo else 0, sized.grey.size if sized else 0)


_recent: OrderedDict[tuple[str, str], Reference] = OrderedDict()
_recent_lock = threading.Lock()


def reference_at(source: Source, content_hash: str) -> Reference:
    with _recent_lock:
        reference = _recent.pop((source.name, content_hash), None) or Reference(source)
        while len(_recent) >= _MOST_ROOMS or sum(r.pixel_count() for r in _recent.values()) > _MOST_PIXELS:
            _recent.popitem(last=False)
        _recent[source.name, content_hash] = reference
        return reference
