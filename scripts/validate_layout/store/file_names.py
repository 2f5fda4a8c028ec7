"""What our own files are called. Needs no library, so that preflight can tell them from renders."""

from pathlib import Path

PREFIX = "diff_"
RESULT_PATTERN = f"{PREFIX}*_result.json"
STATE_FOLDER = ".validate-layout"  # in a project: its reviews, its rooms' elements and open packets
DISCLOSED_ENDING = ".disclosed.jpg"  # of a render's labelled copy
ORIGINAL_ENDING = ".disclosed.original.jpg"  # of its photo, which is listed right after it
CONTACT_SHEET = f"{PREFIX}contact_sheet.png"
FINDINGS_PICTURE, DEPTH_PICTURE = "findings_picture", "depth_picture"
CLASSIC_PICTURES = {  # a result's key, and the end of the file's name
    "heatmap": "ssim_heatmap",
    "pixel_diff": "pixel",
    "side_by_side": "side_by_side",
    "overlay": "overlay",
    "edges": "edges",
}
PICTURES = {**CLASSIC_PICTURES, FINDINGS_PICTURE: "findings", DEPTH_PICTURE: "depth"}
FAULT_MASKS, PROTECTING_MASKS = ("mask", "mask_alpha"), ("protect", "protect_alpha")
# The last is from /render's own check.
_ENDINGS = tuple(
    f"_{end}.png" for end in (*PICTURES.values(), *FAULT_MASKS, *PROTECTING_MASKS, "sheet", "ssim")
)


def result_path(folder: Path, name: str) -> Path:
    return folder / f"{PREFIX}{name}_result.json"


def name_in(result_file: Path) -> str:
    """The NAME of `diff_NAME_result.json`."""
    return result_file.stem.removeprefix(PREFIX).removesuffix("_result")


def picture_paths(folder: Path, name: str) -> dict[str, Path]:
    return {key: folder / f"{PREFIX}{name}_{ending}.png" for key, ending in PICTURES.items()}


def mask_paths(folder: Path, name: str, endings: tuple[str, str] = FAULT_MASKS) -> tuple[Path, Path]:
    white, clear = (folder / f"{PREFIX}{name}_{ending}.png" for ending in endings)
    return white, clear


def has_our_prefix(path: Path) -> bool:
    return path.name.lower().startswith(PREFIX)


def is_ours(path: Path) -> bool:
    """`Diff_lighting.jpg` is a render; `diff_a_edges.png` and `diff_a_result.json` are not."""
    name = path.name.lower()
    if name.endswith((DISCLOSED_ENDING, ORIGINAL_ENDING)):
        return True
    return has_our_prefix(path) and (name.endswith((*_ENDINGS, "_result.json")) or "_result.key-" in name)
