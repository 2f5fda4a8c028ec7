"""What two aligned pictures show cell by cell, so that any part can be left out without measuring again."""

from msgspec import Struct

CELLS = 20  # along each side of the reference's content
FULL = 255  # the byte for all of a cell
WALLS_END = 0.75, 0.55  # shares of the height, over which walls give way to furniture and floor


class Survey(Struct, frozen=True, kw_only=True):
    """One byte a cell, row by row. Only walls and ceiling count, so values fade toward the floor."""

    # Shares of the cell.
    verified: bytes  # it has the same detail in both pictures, or is bare in both
    compared: bytes
    detail_kept: bytes
    detail_lost: bytes  # the reference has it, and the render lacks it
    detail_unlike: bytes  # lost, or with light and dark swapped

    # Pixels of long, high lines at the working size.
    reference_lines: bytes
    reference_lines_kept: bytes  # those that the render has too
    render_lines: bytes
    render_lines_kept: bytes
    new_uprights: bytes  # tall ones between two surfaces, which only the render has
