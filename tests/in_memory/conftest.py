import io

import numpy as np
import pytest
from PIL import Image

from tests.paths import SAMPLES
from tests.review import studio


def sample(name):
    with Image.open(SAMPLES / f"{name}.jpg") as image:
        return image.resize((450, 300))


@pytest.fixture
def photo():
    return sample("room")


@pytest.fixture
def kept():
    return sample("restyled")


@pytest.fixture
def gone():
    return sample("window_gone")


def has_left_window(jpeg):
    """By its daylight."""
    return np.asarray(Image.open(io.BytesIO(jpeg)).resize((100, 100)))[25:45, 6:16, 2].mean() > 170


@pytest.fixture
def reviewer():
    """Answers truly about the sample room, from the pictures alone. `calls` lists its prompts."""

    def look(pictures, prompt, schema):
        look.calls.append(prompt)
        in_a, in_b = map(has_left_window, pictures[:2])
        return studio.answer_to(prompt, **({} if in_a == in_b else studio.window_only_in("AB"[int(in_b)])))

    look.calls = []
    return look


@pytest.fixture
def generator():
    """Makes one that gives these in turn, and raises those that are errors."""

    def make(*renders):
        def generate(photo, prompt):
            generate.prompts.append(prompt)
            if isinstance(render := renders[len(generate.prompts) - 1], Exception):
                raise render
            return render

        generate.prompts = []
        return generate

    return make
