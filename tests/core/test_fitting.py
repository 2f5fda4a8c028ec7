"""A user's words against the names that a blind reviewer chose."""

import pytest

from tests.core.made_up import element
from validate_layout.model.fitting import fitting

ROOM = [
    element("large window", "window", (0.02, 0.2, 0.2, 0.6)),
    element("left window on the back wall", "window", (0.3, 0.3, 0.4, 0.5)),
    element("window beside the door", "window", (0.55, 0.3, 0.65, 0.5)),
    element("passage to the hall", "opening", (0.7, 0.3, 0.8, 0.8)),
    element("radiator niche under the window", "recess", (0.55, 0.5, 0.65, 0.7)),
    element("room", "wall", (0, 0, 1, 1), "replaced"),
]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("The Large Window", [0]),
        ("window on the left wall", [0]),
        ("left window", [1]),
        ("right window", [2]),
        ("window", [0, 1, 2]),
        ("window on the back wall", [1]),
        ("door", [3]),
        ("hall", [3]),
        ("alcove", [4]),
        ("door on the left wall", []),
        ("back wall", []),
        ("sofa", []),
    ],
)
def test_words_fit_an_element_of_their_own_kind_and_side(words, meant):
    assert fitting(words, ROOM) == [ROOM[index] for index in meant]
