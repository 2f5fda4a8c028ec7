"""How often a verdict flips when nothing about the room changes.

python -m evals.rooms.stability PAIRS
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from evals.rooms.labelled import LabelledPair, read_labelled
from evals.rooms.opinion import opinion_of
from validate_layout.common.arrays import Pixels
from validate_layout.common.pictures import read_photo
from validate_layout.measure.layout import measure_layout
from validate_layout.measure.study import study


def resaved(picture: Pixels, quality: int = 85) -> Pixels:
    data = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return cv2.cvtColor(cv2.imdecode(data, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


HARMLESS: dict[str, Callable[[Pixels, Pixels], tuple[Pixels, Pixels]]] = {
    "render saved again as JPEG": lambda photo, render: (photo, resaved(render)),
    "render resized to 80%": lambda photo, render: (
        photo,
        cv2.resize(render, None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA),
    ),
    "render cropped by 2 pixels": lambda photo, render: (photo, render[2:-2, 2:-2]),
    "both mirrored": lambda photo, render: (cv2.flip(photo, 1), cv2.flip(render, 1)),
}


def verdicts_of(pair: LabelledPair) -> list[str]:
    """As the pair is, and after each harmless change."""
    pictures = read_photo(pair.reference).pixels, read_photo(pair.render).pixels
    variants = [pictures, *(change(*pictures) for change in HARMLESS.values())]
    return [opinion_of(measure_layout(study(photo), study(render))).verdict for photo, render in variants]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    pairs = read_labelled(parser.parse_args().pairs)
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        verdicts = np.array(list(pool.map(verdicts_of, pairs)))
    flips = verdicts[:, 1:] != verdicts[:, :1]
    print("| | verdicts that flip |\n|---|---|")
    for name, flipped in (*zip(HARMLESS, flips.T, strict=True), ("all", flips)):
        print(f"| {name} | {flipped.mean():.1%} ({flipped.sum()} of {flipped.size}) |")


if __name__ == "__main__":
    main()
