import copy
import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image

from tests.review import studio
from validate_layout import Cost, InputError, check, label_as_staged


def test_a_copy_keeps_picture_remedy_and_cost_after_the_files_are_gone(photo, gone, reviewer, tmp_path):
    paths = tmp_path / "photo.png", tmp_path / "render.png"
    photo.save(paths[0]), gone.save(paths[1])
    result = check(*paths, reviewer=reviewer)
    paths[0].unlink(), photo.save(paths[1])
    remedy = result.remedy()
    assert remedy.route == "draft" and remedy.mask.getpixel((50, 120)) == 255
    assert remedy.alpha_mask.getpixel((50, 120))[3] == 0 and remedy.draft.size == gone.size
    for other in (pickle.loads(pickle.dumps(result)), copy.copy(result), copy.deepcopy(result)):
        assert (other, other.cost.calls, other.picture()) == (result, 1, result.picture())
        assert other.remedy() == remedy


def test_a_pass_has_no_remedy_and_no_look_costs_nothing(photo, kept, reviewer):
    remedy = check(photo, kept, reviewer=reviewer).remedy()
    assert (remedy.route, remedy.mask, remedy.alpha_mask) == ("nothing", None, None)
    unseen = check(photo, kept)
    assert (unseen.cost, unseen.remedy().route) == (Cost(0, 0, 0, 0.0), "look")


def test_a_services_tokens_and_dollars_are_told(photo, kept, fal):
    fal.vision_reply = lambda job: (
        json.dumps(studio.answer_to(job.prompt)) if len(fal.submissions) > 1 else ""
    )
    cost = check(photo, kept, reviewer="fal:maker/model").cost
    assert (cost.calls, cost.tokens, cost.dollars) == (2, 9000, 0.0098)


def test_the_label_is_burnt_in_and_marked(kept):
    labelled = Image.open(io.BytesIO(label_as_staged(np.asarray(kept), link="example.com/1")))
    apart = abs(np.asarray(labelled, int) - kept).max(axis=2) > 40
    assert apart[230:, :200].mean() > 0.1 and not apart[:200].any()
    assert b"compositeWithTrainedAlgorithmicMedia" in labelled.info["xmp"]
    with pytest.raises(InputError, match="empty"):
        label_as_staged(kept, " ")
