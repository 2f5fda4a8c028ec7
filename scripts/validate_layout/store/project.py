"""The `projects/<name>/` folders that the sibling skills share. No other module knows their shape."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from validate_layout.common.errors import InputError
from validate_layout.common.files import absolute, content_hash, natural_key, read_json, resolved, write_json
from validate_layout.common.folders import pictures_under
from validate_layout.store.depth_labels import read_label
from validate_layout.store.file_names import RESULT_PATTERN, STATE_FOLDER, is_ours
from validate_layout.store.renders import Renders, renders_under

if TYPE_CHECKING:
    from validate_layout.store.settings import Settings

_DEPTH_MAP = "depth_map.png"
_METADATA = "metadata.json"


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def notes(self) -> Path:
        return self.folder / "notes.md"

    @property
    def references_folder(self) -> Path:
        return self.folder / "references"

    @property
    def renders_folder(self) -> Path:
        return self.folder / "renders"

    @property
    def state_folder(self) -> Path:
        return self.folder / STATE_FOLDER

    @property
    def settings_file(self) -> Path:
        return self.folder / "validate-layout.json"

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK)

    def settings(self) -> "Settings":
        from validate_layout.store.settings import Settings  # needs a library, which preflight may lack

        return Settings(self.settings_file, writable=self.is_writable)

    def references(self) -> list[Path]:
        return [
            path for path in pictures_under(self.references_folder, deep=False).pictures if not is_ours(path)
        ]

    def renders(self, under: Path | None = None) -> Renders:
        if under is None and not os.path.lexists(self.renders_folder):
            return Renders([], [], [])
        return renders_under(under or self.renders_folder, skip={"videos"}, without_upscales=True)

    def find_reference(self, given: str | Path) -> Path:
        return self._find(given, self.references_folder, self.references())

    def find_render(self, given: str | Path) -> Path:
        return self._find(given, self.renders_folder)

    def find_mask(self, given: str | Path) -> Path:
        """A path, or the `thing` of `references/masks/thing_mask.png`."""
        masks = self.references_folder / "masks"
        by_thing = masks / f"{given}_mask.png"
        return by_thing if by_thing.is_file() else self._find(given, masks)

    def depth_map(self, reference: Path) -> Path | None:
        """The reference's depth map, if it has one. Older projects keep one map, outside a room's folder."""
        own = self.depth_map_place(reference)
        if own.is_file():
            return own
        flat = own.parent.parent / _DEPTH_MAP
        if not flat.is_file():
            return None
        owners = self._owners(flat, self.references() or [reference])
        return flat if owners == [reference] else None

    def depth_map_place(self, reference: Path) -> Path:
        """Where the reference's map belongs. `living.jpg` and `living.png` can't both have `living/`."""
        usual = self.references_folder / "preprocessed" / reference.stem / _DEPTH_MAP
        namesakes = [
            other for other in self.references() if other.stem.casefold() == reference.stem.casefold()
        ]
        if len(namesakes) < 2 or (usual.is_file() and self._owners(usual, namesakes) == [reference]):
            return usual
        return usual.parent.with_name(f"{reference.stem}_{reference.suffix[1:]}") / _DEPTH_MAP

    def _owners(self, depth_map: Path, photos: list[Path]) -> list[Path]:
        """Those of the photos that the map may have been made from, by what is recorded beside it."""
        made_from = read_label(depth_map).photo_hash
        if same := [photo for photo in photos if made_from and content_hash(photo) == made_from]:
            return same
        metadata = self.depth_metadata(depth_map)
        source = Path(str(metadata.get("source_image") or "").replace("\\", "/"))
        stem = source.stem or metadata.get("image_name")
        by_name = [photo for photo in photos if photo.name == source.name]
        return by_name or [photo for photo in photos if not stem or photo.stem == stem]

    @staticmethod
    def metadata_file(depth_map: Path) -> Path:
        return depth_map.with_name(_METADATA)

    def depth_metadata(self, depth_map: Path) -> dict[str, Any]:
        """Empty where it is missing or broken: an agent wrote it freehand."""
        with suppress(InputError):
            if isinstance(metadata := read_json(self.metadata_file(depth_map)), dict):
                return metadata
        return {}

    def saved_results(self) -> list[Path]:
        folders = {self.folder, self.renders_folder, self.settings().diff_folder or self.folder}
        found = {path for folder in folders for path in folder.rglob(RESULT_PATTERN)}
        for folder in self._out_folders():
            for path in folder.glob(RESULT_PATTERN):
                with suppress(InputError):  # other projects may share the folder
                    if isinstance(values := read_json(path), dict) and values.get("notes") == str(self.notes):
                        found.add(path)
        return sorted(found, key=lambda path: natural_key(str(path)))

    def remember_out_folder(self, folder: Path) -> None:
        """So that a later command finds the results there from the project's name alone."""
        if self.is_writable and not folder.is_relative_to(self.folder):
            name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
            write_json(self.state_folder / "out" / f"{name}.json", str(folder))

    def _out_folders(self) -> Iterator[Path]:
        for path in (self.state_folder / "out").glob("*.json"):
            with suppress(InputError):
                yield Path(str(read_json(path)))

    def _find(self, given: str | Path, home: Path, known: list[Path] | None = None) -> Path:
        """People name a file from where they stand, from the project, or by its bare name or stem."""
        bases = [Path(), self.folder, home, self.folder.parent.parent]
        if len(Path(given).parts) == 1:
            bases.insert(0, home)
        for base in bases:
            if os.path.lexists(base / given):
                return absolute(base / given)
        wanted = str(given).casefold()
        pictures = pictures_under(home).pictures if known is None else known
        alike = [path for path in pictures if wanted in (path.name.casefold(), path.stem.casefold())]
        if len(alike) > 1:
            raise InputError.about(given, f"could be {' or '.join(str(p.relative_to(home)) for p in alike)}")
        if not alike:
            raise InputError.about(given, f"no such file, here or in {home}")
        return alike[0]


def projects_folder(root: Path | None) -> Path:
    """Without a root, the current folder's; from inside a project, the one that holds it."""
    start = absolute(root or Path())
    if not (start / "projects").is_dir():
        for folder in (start, *(() if root else start.parents)):
            if folder.name == "projects":
                return folder
    return start / "projects"


def all_projects(root: Path | None) -> list[Project]:
    folder = projects_folder(root)
    found = [path for path in folder.glob("*") if path.is_dir() and not path.name.startswith(".")]
    return [Project(path) for path in sorted(found, key=lambda path: natural_key(path.name))]


def find_project(name: str, root: Path | None = None) -> Project:
    """By its name, in any letter case, or by the path of its folder."""
    if not name.strip():
        raise InputError("the project's name is empty; is a shell variable not set?")
    known = all_projects(root)
    exact = [project for project in known if project.name == name]
    alike = exact or [project for project in known if project.name.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    for base in (root or Path(), Path(), projects_folder(root)):
        project = Project(absolute(base / name))
        telltales = (project.references_folder, project.renders_folder)
        if any(map(Path.is_dir, telltales)) or (
            project.folder.parent.name == "projects" and project.folder.is_dir()
        ):
            return project
    choice = f"there is {', '.join(project.name for project in known)}" if known else "check --root"
    raise InputError.about(projects_folder(root) / name, f"no such project; {choice}")


def projects_around(paths: Iterable[Path]) -> list[Project]:
    return list(dict.fromkeys(filter(None, map(project_around, paths))))


def require_online(project: Project | None, pictures: Iterable[Path]) -> None:
    """Call it before a picture is sent anywhere. A project's setting holds however its files were named."""
    for each in with_a_say(project, pictures):
        if each.settings().values.offline:
            raise InputError.about(each.settings_file, 'has "offline": true, so none of its pictures is sent')


def with_a_say(project: Project | None, pictures: Iterable[Path]) -> list[Project]:
    """All whose settings can keep these pictures offline: any above them, also by way of a link."""
    folders = {way(path).parent for path in pictures for way in (absolute, resolved)}
    above = sorted({parent for folder in folders for parent in (folder, *folder.parents)})
    found = (each for each in map(Project, above) if os.access(each.settings_file, os.F_OK))
    return [*filter(None, [project]), *found]


def project_around(path: Path) -> Project | None:
    """The project that a file lies in. Many people keep all their code under some `projects/`."""
    for folder in absolute(path).parents:
        project = Project(folder)
        is_in_place = folder.parent.name == "projects" or os.access(project.renders_folder, os.F_OK)
        if is_in_place and os.access(project.references_folder, os.F_OK):
            return project
    return None
