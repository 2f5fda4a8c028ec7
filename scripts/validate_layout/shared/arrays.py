"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]  # uint8: height x width (grey), x 3 (RGB) or x 4 (RGBA)
Floats: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]  # bool
