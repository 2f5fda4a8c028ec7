"""Any pixel array as an RGB picture to show."""

import numpy as np
from PIL import Image

from validate_layout.common.arrays import Pixels


def over_white(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(np.ascontiguousarray(pixels))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")
