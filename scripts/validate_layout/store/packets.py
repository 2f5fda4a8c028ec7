"""Packets on disk, for a reviewer that reads files. The key lies beside the result, apart from its packet."""

import glob
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from validate_layout.common import files
from validate_layout.common.files import resolved
from validate_layout.look.key import Key
from validate_layout.model.result import Result
from validate_layout.store.file_names import STATE_FOLDER
from validate_layout.store.reviews import projects_of, state_folders

if TYPE_CHECKING:
    from validate_layout.look.packet import Packet


@dataclass(frozen=True)
class SavedPacket:
    key: Key
    key_file: Path

    @property
    def folder(self) -> Path | None:
        """None once it is cleared away. Only a folder named for this packet is ever taken for it."""
        folder = Path(os.path.normpath(self.key_file.parent / (self.key.folder or "")))
        return folder if folder.parts[-2:] == ("packets", self.key.id) and folder.is_dir() else None

    def is_about(self, result: Result) -> bool:
        return set(self.key.hashes.values()) == {result.reference_sha256, result.render_sha256}


def save_packet(packet: "Packet", result: Result) -> SavedPacket:
    """Inside the project, or else the current folder: an agent's subagent may read there without asking."""
    homes = [project.folder for project in projects_of(result) if project.is_writable]
    packets = (homes[0] if homes else Path.cwd()) / STATE_FOLDER / "packets"
    folder, key_file = packets / packet.key.id, _key_file(result, packet.key.id)
    files.write_text(packets / ".gitignore", "*\n")
    for name, data in packet.pictures.items():
        files.write_bytes(folder / name, data)
    files.write_text(folder / "prompt.md", packet.prompt)
    try:  # relative, so that a project may move while a review is open
        place = os.path.relpath(resolved(folder), resolved(key_file.parent))
    except ValueError:  # on another drive
        place = str(folder)
    saved = SavedPacket(replace(packet.key, folder=place), resolved(key_file.parent) / key_file.name)
    _write(saved.key, key_file)
    return saved


def open_packets(result: Result, id: str = "") -> list[SavedPacket]:
    """Those made from this result's file, or the one with this id. Its pictures may have changed since."""
    start = _key_file(result, "")
    folder = resolved(start.parent)
    if id:
        paths = [folder / f"{start.name}{id}"] if id.isalnum() else []
    else:
        paths = sorted(folder.glob(f"{glob.escape(start.name)}*"))
    return [_read(path, result) for path in paths if os.access(path, os.F_OK)]


def recorded_packet(result: Result, id: str) -> SavedPacket | None:
    """Its key is kept, so that a reviewer can correct an answer."""
    paths = [state / "keys" / f"{id}.json" for state in state_folders(result)] if id.isalnum() else []
    return next((_read(path, result) for path in paths if os.access(path, os.R_OK)), None)


def clear_away(packet: SavedPacket, result: Result | None = None) -> None:
    """With the result that it was recorded in, the key is kept for corrections."""
    if folder := packet.folder:
        shutil.rmtree(folder, ignore_errors=True)
        if not any(path.is_dir() for path in folder.parent.iterdir()):
            with suppress(OSError):
                (folder.parent / ".gitignore").unlink()
                folder.parent.rmdir()
                folder.parent.parent.rmdir()
    if packet.key_file.parent.name == "keys" and packet.key_file.suffix == ".json":
        return
    if result:
        state = next(
            s for s in state_folders(result) if s == files.cache_folder() or os.access(s.parent, os.W_OK)
        )
        _write(replace(packet.key, folder=None), state / "keys" / f"{packet.key.id}.json")
    packet.key_file.unlink(missing_ok=True)


def keep_questions(result: Result) -> None:
    """A key of version 0.1 doesn't say what was asked; its result does. Call it before that is replaced."""
    for packet in open_packets(result):
        _write(packet.key, packet.key_file)


def _key_file(result: Result, id: str) -> Path:
    path = Path(result.result_file or "")
    return path.with_name(f"{path.stem}.key-{id}")


def _read(path: Path, result: Result) -> SavedPacket:
    key = files.convert(files.read_json(path), Key, f"{path}: is damaged; make a new packet")
    return SavedPacket(key if key.asked else replace(key, asked=result.question), path)


def _write(key: Key, path: Path) -> None:
    files.write_json(path, msgspec.to_builtins(key))
