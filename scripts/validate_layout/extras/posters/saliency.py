"""A stand-in for a learned saliency map: the subject is what looks unlike the picture's border."""

import cv2
import numpy as np

from validate_layout.common.arrays import Pixels

_REDUCTION = 5
_BORDER_SHARE = 0.08  # a colour must fill this much of the border, since a subject may touch it too
_UNLIKE = (8, 30)  # distances in CIELAB: from barely another shade to plainly another colour


def classical_saliency(rgb: Pixels) -> Pixels:
    height, width = rgb.shape[:2]
    small = cv2.resize(rgb, (width // _REDUCTION, height // _REDUCTION), interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    border = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])[::2]
    squares = sum((lab[..., channel, None] - border[:, channel]) ** 2 for channel in range(3))
    rank = int(_BORDER_SHARE * len(border))
    distance = np.sqrt(np.partition(squares, rank, axis=-1)[..., rank])
    salient = np.interp(distance, _UNLIKE, (0, 255)).astype(np.uint8)
    return cv2.resize(cv2.medianBlur(salient, 3), (width, height), interpolation=cv2.INTER_LINEAR)
