"""An aspect is named in several places, and each must know all of them."""

from importlib import resources

import pytest

from validate_layout.look.answer import answer_schema
from validate_layout.model.finding import Finding
from validate_layout.model.profile import ASPECTS
from validate_layout.present.report.checked import ASPECT_WORDS
from validate_layout.verdict import seen_words


@pytest.mark.parametrize("aspect", ASPECTS)
def test_an_aspect_can_be_asked_about_answered_and_told(aspect):
    prompt = resources.files("validate_layout.look").joinpath("prompt.md").read_text("utf-8")
    assert any(aspect in line.split("|")[1] for line in prompt.splitlines() if line.startswith("|"))
    assert aspect in answer_schema()["properties"]["changes"]["items"]["properties"]["aspect"]["enum"]
    finding = Finding("aspect_changed", element=aspect, what="new")
    assert seen_words.sentence(finding) and seen_words.prompt_sentence(finding) and ASPECT_WORDS[aspect]
