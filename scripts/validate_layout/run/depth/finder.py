"""Which depth maps to use for a reference and a render, fetching in the background what is missing."""

from dataclasses import dataclass
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError, describe
from validate_layout.common.fal import HOW_TO_SET_KEY, Account, cache, models
from validate_layout.run.depth.fetch_map import MapFetcher
from validate_layout.store.depth_labels import Label, read_label, save_labelled


@dataclass(frozen=True)
class DepthWanted:
    reference: Path
    render: Path
    reference_depth: Path | None = None  # files that the user named
    render_depth: Path | None = None
    reference_slot: Path | None = None  # where a project keeps the reference's map, there yet or not


@dataclass(frozen=True)
class DepthFiles:
    """Both maps, or neither."""

    reference: Path | None = None
    render: Path | None = None
    warnings: tuple[str, ...] = ()
    why_not: str = ""  # set when there are no maps: the error under --require-depth


class DepthFinder:
    def __init__(self, account: Account, model: str | None = None) -> None:
        self._account = account
        self._asked = models.depth_endpoint(model) if model else None
        self._fetcher = MapFetcher(account)
        self._readable: set[Path] = set()

    def find(self, wanted: DepthWanted) -> DepthFiles:
        """Never raises: without depth, the pictures can still be judged."""
        warnings: list[str] = []
        try:
            reference, render = self._both(wanted, warnings)
        except (InputError, OSError) as error:
            why_not = f"no depth: {describe(error)}"
            return DepthFiles(warnings=(*warnings, f"{why_not}. Judged from pictures only."), why_not=why_not)
        if reference and render:
            return DepthFiles(reference, render, tuple(warnings))
        lacking = wanted.render if reference else wanted.reference
        why_not = f"{lacking}: no depth map at hand; name one, or {HOW_TO_SET_KEY} and run without --offline"
        named = wanted.reference_depth or wanted.render_depth
        if named and named in (reference, render):
            warnings.append(f"{named} was not used, because {lacking} has no depth map to compare it with.")
        return DepthFiles(warnings=tuple(warnings), why_not=why_not)

    def map_of(self, photo: Path, endpoint: str, slot: Path | None = None) -> Path | None:
        """From the cache, else from fal.ai where there is a key. An empty `slot` gets a labelled copy."""
        if not self._account.online and not cache.folder().exists():
            return None  # spares a run that never used fal from hashing every picture
        photo_hash = files.content_hash(photo)
        found = self._fetcher.cached(photo_hash, endpoint)
        if found is None and self._account.online:
            # A file in the project can't send pictures, and money, to a model that the user never named.
            if endpoint not in (self._asked, *models.DEPTH_ENDPOINTS.values()):
                cause = f"its room's map is from {endpoint}; to call that, pass --depth-model {endpoint}"
                raise InputError.about(photo, cause)
            found = self._fetcher.fetch(photo, photo_hash, endpoint)
        if found is None or slot is None:
            return found
        if slot.exists():  # a stale map, or this one, put there by another thread
            return slot if files.content_hash(slot) == files.content_hash(found) else found
        save_labelled(slot, files.read_bytes(found), endpoint, photo_hash)
        return slot

    def reference_map(self, photo: Path, slot: Path | None, warnings: list[str]) -> tuple[Path | None, str]:
        """The map, and the endpoint that a render's map must come from to be comparable with it."""
        if slot and slot.exists() and (endpoint := self.endpoint_of(slot, photo, warnings)):
            return slot, endpoint
        endpoint = self.default_endpoint
        return self.map_of(photo, endpoint, slot), endpoint

    @property
    def default_endpoint(self) -> str:
        return self._asked or models.DEFAULT_DEPTH_ENDPOINT

    def _both(self, wanted: DepthWanted, warnings: list[str]) -> tuple[Path | None, Path | None]:
        # The reference goes first: without its map, the render's would be paid for in vain.
        given, render = wanted.reference_depth, wanted.render_depth
        if render and not _holds(render, read_label(render), wanted.render, warnings):
            render = None
        if given and (endpoint := self.endpoint_of(given, wanted.reference, warnings, self._asked)):
            reference: Path | None = given
        else:
            reference, endpoint = self.reference_map(wanted.reference, wanted.reference_slot, warnings)
        if reference is None or render:
            return reference, render
        if self._account.online and not self._fetcher.cached(files.content_hash(wanted.render), endpoint):
            self._require_readable(reference)
        return reference, self.map_of(wanted.render, endpoint)

    def _require_readable(self, depth_map: Path) -> None:
        from validate_layout.measure.depth.file import read_depth

        if depth_map not in self._readable:
            read_depth(depth_map)
            self._readable.add(depth_map)

    def endpoint_of(
        self, depth_map: Path, photo: Path, warnings: list[str], if_unlabelled: str | None = None
    ) -> str | None:
        """None for a stale map."""
        if not depth_map.is_file():
            raise InputError.about(depth_map, "no such file")
        label = read_label(depth_map)
        if not _holds(depth_map, label, photo, warnings):
            return None
        endpoint = label.endpoint or if_unlabelled or models.UNLABELLED_DEPTH_ENDPOINT
        if self._asked not in (None, endpoint):
            warnings.append(f"--depth-model was not used: renders must match {depth_map}, from {endpoint}.")
        return endpoint


def _holds(depth_map: Path, label: Label, photo: Path, warnings: list[str]) -> bool:
    if label.photo_hash and label.is_stale(files.content_hash(photo)):
        warnings.append(f"{depth_map} was not used: {photo} has changed since it was made. Delete the map.")
        return False
    return True
