import io
import pickle

import numpy as np
import pytest
from PIL import Image

from tests.review import studio
from validate_layout import Cost, InputError, render_until_kept


def test_it_tries_again_with_the_faults_named_until_an_edit_passes(photo, gone, kept, generator, reviewer):
    generate = generator(gone, photo, kept, kept)
    run = render_until_kept(photo, generate, "Japandi", reviewer, tries=4)
    assert run.kept and run.render is kept and (run.result.overall, run.error) == ("PASS", None)
    first, second, third = generate.prompts
    assert [attempt.prompt for attempt in run.attempts] == [first, second, third] and first == "Japandi"
    assert second == "Japandi. Keep the window on the left wall exactly as in the photo."
    assert third.startswith(second) and "do not return the photo" in third
    # The photo again is worth no look.
    assert run.cost == Cost(calls=2, dollars=None) and len(reviewer.calls) == 2
    assert pickle.loads(pickle.dumps(run)).attempts[0].result.remedy().mask.size == gone.size


def test_the_best_of_all_failures_is_returned_as_it_was(photo, gone, generator, reviewer, tmp_path):
    renders = generator(gone, Image.new("RGB", gone.size), photo)

    def over_one_file(photo, prompt):
        renders(photo, prompt).save(tmp_path / "out.png")
        return tmp_path / "out.png"

    run = render_until_kept(photo, over_one_file, "Japandi.", reviewer)
    assert not run.kept and run.best is run.attempts[0] and "None of 3" in run.reason
    assert np.array_equal(Image.open(io.BytesIO(run.render)), gone)
    assert run.attempts[2].render == tmp_path / "out.png"


def test_a_generator_that_draws_on_the_photo_is_judged_against_the_original(photo, gone, reviewer):
    run = render_until_kept(photo, lambda given, _: given.paste(gone) or given, "", reviewer, tries=1)
    assert run.result.overall == "FAIL" and not run.result.unedited


def test_an_open_file_is_whole_for_each_try(photo, gone, reviewer):
    photo.save(file := io.BytesIO(), "PNG")
    read = []
    render_until_kept(file, lambda given, _: read.append(given.read()) or gone, "", reviewer, tries=2)
    assert read == [file.getvalue()] * 2


def down(*_):
    raise ConnectionError("no route")


def unsure(pictures, prompt, schema):
    return studio.answer_to(prompt, shell="unsure")


@pytest.mark.parametrize(("eyes", "said"), [(down, "no route"), (None, "no reviewer"), (unsure, "your eyes")])
def test_nothing_more_is_spent_without_a_verdict(photo, kept, generator, eyes, said):
    run = render_until_kept(photo, generator(kept, kept), "Japandi.", eyes)
    assert (run.kept, len(run.attempts), run.result.overall) == (False, 1, "REVIEW") and said in run.reason


def test_a_measured_fail_is_not_tried_again_while_the_reviewer_is_down(photo, gone, generator):
    run = render_until_kept(photo, generator(gone, gone), "Japandi.", down)
    assert (run.result.overall, len(run.attempts)) == ("FAIL", 1) and "no route" in run.reason


def test_one_cap_holds_over_all_tries(photo, gone, kept, generator, reviewer):
    run = render_until_kept(photo, generate := generator(gone, kept), "Japandi.", reviewer, max_fetches=1)
    assert (run.kept, len(generate.prompts), len(reviewer.calls)) == (
        False,
        1,
        1,
    ) and "cap of 1" in run.reason


@pytest.mark.parametrize("second", [TimeoutError("too slow"), None, "https://example.com/a.png"])
def test_a_generators_failure_loses_no_attempt(photo, gone, generator, reviewer, second):
    run = render_until_kept(photo, generator(gone, second), "Japandi.", reviewer)
    assert not run.kept and run.render is gone and run.reason.startswith("Try 2 gave no render")
    assert run.error is second or isinstance(run.error, InputError)


def test_the_question_holds_for_each_try(photo, gone, generator, reviewer):
    asked = {"profile": "listing", "keep": "furniture", "ignore": iter([(0, 0.1, 0.25, 0.7)])}
    run = render_until_kept(photo, generator(photo, gone), "Japandi.", reviewer, **asked)
    assert run.kept and run.result.profile == "listing" and "furniture" in run.result.keep


@pytest.mark.parametrize(
    "wrong",
    [
        {"photo": b"no picture"},
        {"tries": 0},
        {"prompt": None},
        {"reviewer": "anthropic:a-model"},
        {"profile": "another"},
        {"expect": ["window"]},
        {"ignore": [b"no mask"]},
        {"max_fetches": -1},
    ],
)
def test_a_wrong_call_spends_nothing(photo, generator, reviewer, wrong):
    generate = generator()
    with pytest.raises(InputError):
        render_until_kept(
            **{"photo": photo, "generate": generate, "prompt": "", "reviewer": reviewer, **wrong}
        )
    assert generate.prompts == []
