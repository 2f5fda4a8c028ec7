"""`--root`: the one folder that a server may read from and write to, wherever links or settings lead."""

import os
from collections.abc import Iterator
from pathlib import Path

from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.sources import is_url
from validate_layout.model.result import Result
from validate_layout.store.file_names import is_ours
from validate_layout.store.project import Project, all_projects, find_project

LEADS_OUTSIDE = "leads outside the folder that --root allows"


class OutsideRoot(InputError):
    pass


class Root:
    def __init__(self, folder: Path | None) -> None:
        """By default, the current folder."""
        self.folder = files.resolved(folder or Path())
        if not self.folder.is_dir():
            raise InputError.about(folder or self.folder, "no such folder; check --root")

    def holds(self, path: str | Path) -> bool:
        """Both the file and the folder that it is listed in, since results are written beside a picture."""
        whole = self.folder / path
        if "\0" in str(whole):
            return False
        real = files.resolved(whole)
        return real == self.folder or all(
            each.is_relative_to(self.folder) for each in (real, files.resolved(whole.parent))
        )

    def inside(self, path: str | Path) -> Path:
        """A caller's path, taken from the root. It need not exist, and a refusal doesn't tell if it does."""
        if is_url(str(path)):
            raise InputError.about(str(path)[:200], "is a URL, which is not opened")
        if not self.holds(path):
            raise OutsideRoot.about(path, LEADS_OUTSIDE)
        return files.absolute(self.folder / path)

    def holds_result(self, saved: Result) -> bool:
        """A result file names its pictures, and anyone may have written it. Fetched maps are in the cache."""
        cache = files.resolved(files.cache_folder())
        maps = filter(None, (saved.reference_depth, saved.render_depth))
        named = [saved.reference, saved.render, saved.result_file, saved.notes]
        named += [region for region in saved.ignore if isinstance(region, str)]
        named += [path for path in maps if not files.resolved(Path(path)).is_relative_to(cache)]
        return all(map(self.holds, filter(None, named)))

    def projects(self) -> list[Project]:
        return [project for project in all_projects(self.folder) if self.holds(project.folder)]

    def project(self, name: str) -> Project:
        """Refuses one whose own files lead outside. Its renders, rooms and masks are checked one by one."""
        self.inside(name)
        project = find_project(name, self.folder)
        for path in self._used_by(project):
            self.inside(path)
        return project

    def _used_by(self, project: Project) -> Iterator[Path]:
        """In such an order that nothing is opened before it has been found inside."""
        yield from (project.folder, project.notes, project.settings_file, project.renders_folder)
        settings = project.settings()
        values = settings.values
        yield from map(settings.path_of, filter(None, (values.logo, values.label_font, values.diff_folder)))
        yield from project.folder.glob(".*.lock")
        for folder in (project.references_folder, project.state_folder):
            yield folder
            yield from _links_under(folder)
        yield from filter(is_ours, _links_under(project.renders_folder, follow=False))


def _links_under(folder: Path, *, follow: bool = True) -> Iterator[Path]:
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=follow):
        if (real := os.path.realpath(parent)) in seen:  # a loop
            folders.clear()
            continue
        seen.add(real)
        yield from filter(Path.is_symlink, (Path(parent, name) for name in (*folders, *names)))
