"""Packets on disk, for a reviewer that reads files. Their keys are in the store, apart from them."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from validate_layout.common import files
from validate_layout.model.packet_key import Key
from validate_layout.store.file_names import STATE_FOLDER
from validate_layout.store.project import Project

if TYPE_CHECKING:
    from validate_layout.look.packet import Packet

PROMPT, ANSWER = "prompt.md", "answer.json"


def folder_for(id: str, project: Project | None) -> Path:
    """Inside the project, or else the current folder: an agent's subagent may read there without asking."""
    return (project.folder if project and project.is_writable else Path.cwd()) / STATE_FOLDER / "packets" / id


def write_packet(packet: "Packet", folder: Path) -> None:
    files.write_text(folder.parent / ".gitignore", "*\n")
    for name, data in packet.files("png").items():
        files.write_bytes(folder / name, data)
    files.write_text(folder / PROMPT, packet.prompt)


def folder_of(key: Key, project: Project | None) -> Path | None:
    """None once it is cleared away. A project may move while a packet is open."""
    places = folder_for(key.id, project), Path(key.folder)
    return next((path for path in places if path.parts[-2:] == ("packets", key.id) and path.is_dir()), None)


def clear_away(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        if not any(path.is_dir() for path in folder.parent.iterdir()):
            (folder.parent / ".gitignore").unlink(missing_ok=True)
            folder.parent.rmdir()
            folder.parent.parent.rmdir()
