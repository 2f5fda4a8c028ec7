"""Names for the arrays that pass between modules. Importing them loads no NumPy."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Pixels: TypeAlias = NDArray[Any]  # uint8: height x width (grey), x 3 (RGB) or x 4 (RGBA)
    Floats: TypeAlias = NDArray[Any]
    Mask: TypeAlias = NDArray[Any]  # bool
else:
    Pixels = Floats = Mask = Any
