"""On flat, painted walls, where the right picture is known to the pixel."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw

from tests.paths import SAMPLES
from validate_layout import Finding
from validate_layout.fix import remedy as remedies
from validate_layout.fix.limits import past_limits
from validate_layout.fix.places import mask_over
from validate_layout.model.look import AspectChange, Element, Look
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.model.question import Question
from validate_layout.model.remedy import Remedy
from validate_layout.verdict.decide import decide

SIZE = (600, 400)
WINDOW, ELSEWHERE, DOOR = (0.2, 0.2, 0.4, 0.55), (0.6, 0.2, 0.8, 0.55), (0.6, 0.3, 0.75, 0.8)
SOFA = (0.1, 0.48, 0.33, 0.9)
SAME = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def room(wall=(90, 130, 150), *, windows=(), doors=(), sofa=False, stripes=False, light=1.0):
    image = Image.new("RGB", SIZE, wall)

    def paint(box, colour, **more):
        ImageDraw.Draw(image).rectangle(tuple(np.multiply(box, SIZE * 2)), colour, **more)

    for left in np.arange(0, 1, 0.04) if stripes else ():
        paint((left, 0, left + 0.02, 1), (140, 170, 180))
    paint((0, 0, 1, 0.1), (235, 235, 235))
    paint((0, 0.77, 1, 0.8), (60, 50, 40))
    paint((0, 0.8, 1, 1), (150, 110, 70))
    for box in windows:
        paint(box, (190, 220, 250), outline="white", width=6)
    for box in doors:
        paint(box, (200, 150, 140))
    if sofa:
        paint(SOFA, (160, 40, 40))
    return (np.asarray(image) * light).astype(np.uint8)


def photo(**things):
    return room((190, 170, 120), **things)


def seen(kind, before, after, **more):
    state = "both" if before and after else "only in reference" if before else "only in render"
    seems = "moved" if state == "both" else None
    return Element(f"big {kind}", kind, state, before, after, box=before or after, seems=seems, **more)


def judged(*elements, changes=(), framing="same", alignment=SAME, keep=()):
    measurement = Measurement(framing=Framing(framing, 1, 1), alignment=alignment)
    look = Look(shell="different" if elements else "same", elements=elements, changes=changes)
    return decide(measurement, [look], [], Question(keep=keep))


def remedy_for(*given):
    """With arrays in place of its pictures."""
    remedy = remedies.remedy_for(*given)
    mask, draft = (picture and np.asarray(picture) for picture in (remedy.mask, remedy.draft))
    return dataclasses.replace(remedy, mask=mask if mask is None else mask > 0, draft=draft)


def wrong_share(draft, right):
    return (abs(draft.astype(int) - right).max(axis=2) > 40).mean()


@pytest.mark.parametrize(
    ("element", "wanted", "rendered", "both"),
    [
        (seen("window", WINDOW, None), {"windows": [WINDOW]}, {}, {}),
        (seen("window", WINDOW, None), {"windows": [WINDOW]}, {}, {"sofa": True}),
        (seen("window", WINDOW, None), {"windows": [WINDOW]}, {}, {"stripes": True}),
        (seen("window", WINDOW, None), {"windows": [WINDOW]}, {}, {"light": 0.75}),
        (seen("window", None, WINDOW), {}, {"windows": [WINDOW]}, {}),
        (seen("window", WINDOW, ELSEWHERE), {"windows": [WINDOW]}, {"windows": [ELSEWHERE]}, {}),
        (seen("door", DOOR, None), {"doors": [DOOR]}, {}, {}),
        (seen("door", None, DOOR), {}, {"doors": [DOOR]}, {}),
    ],
)
def test_the_draft_is_the_render_as_it_should_have_been(element, wanted, rendered, both):
    render, right = room(**rendered, **both), room(**wanted, **both)
    remedy = remedy_for(judged(element), photo(**wanted), render)
    assert remedy.draft is not None, remedy.advice
    assert wrong_share(remedy.draft, right) < 0.1 * wrong_share(render, right)
    assert (remedy.draft[~remedy.mask] == render[~remedy.mask]).all()
    assert remedy.mask[(render != right).any(axis=2)].all() and remedy.mask.mean() < 0.3


def test_without_a_look_an_overlapping_thing_is_not_taken_for_furniture():
    gone = Finding("structure_lost", WINDOW, change="removed", shape="bright_opening")
    result = decide(Measurement(framing=Framing("same", 1, 1), findings=(gone,)), [], [], Question())
    assert remedy_for(result, photo(windows=[WINDOW]), room()).draft is not None
    assert remedy_for(result, photo(windows=[WINDOW]), room(windows=[(0.33, 0.15, 0.55, 0.7)])).draft is None


def test_mask_and_draft_are_in_the_renders_own_frame():
    """The render is twice as large, and shows only the photo's left three quarters."""

    def cropped(pixels):
        return np.asarray(Image.fromarray(pixels[:, :450]).resize((900, 800)))

    result = judged(seen("window", WINDOW, None), framing="reframed", alignment=((4 / 3, 0, 0), *SAME[1:]))
    remedy = remedy_for(result, photo(windows=[WINDOW]), cropped(room()))
    assert wrong_share(remedy.draft, cropped(room(windows=[WINDOW]))) < 0.01
    columns = np.flatnonzero(remedy.mask.any(axis=0))
    assert remedy.mask.shape == (800, 900) and 200 < columns[0] < 240 and 480 < columns[-1] < 520


@pytest.mark.parametrize(
    ("element", "reference", "render", "reason"),
    [
        (seen("window", None, WINDOW), photo(), room(windows=[WINDOW], stripes=True), "not plain"),
        (seen("window", WINDOW, None), photo(windows=[WINDOW], sofa=True), room(), "no clear outline"),
        (seen("window", WINDOW, None), photo(windows=[WINDOW]), room(light=0.3), "light is too unlike"),
        (
            seen("window", WINDOW, None),
            photo(windows=[WINDOW]),
            room(doors=[(0.3, 0.3, 0.5, 0.4)]),
            "in the way",
        ),
        (seen("window", WINDOW, None), photo(windows=[WINDOW])[..., [0, 0, 0]], room(), "no colour"),
        (seen("fireplace", DOOR, None), photo(doors=[DOOR]), room(), "only a window or a door"),
    ],
)
def test_what_would_look_wrong_is_left_to_inpainting(element, reference, render, reason):
    remedy = remedy_for(judged(element), np.ascontiguousarray(reference), render)
    assert remedy.draft is None and remedy.route == "inpaint" and reason in remedy.advice


@pytest.mark.parametrize(
    "result",
    [
        judged(seen("window", None, WINDOW), seen("door", DOOR, None), framing="unknown"),
        judged(seen("wall", None, DOOR)),
        judged(changes=(AspectChange("walls", "blue in the render"),), keep=("walls",)),
        judged(seen("window", WINDOW, None), framing="moved"),
        judged(seen("window", WINDOW, None), framing="unknown"),
        judged(seen("window", WINDOW, None), seen("corner", (0.5, 0.1, 0.51, 0.8), (0.6, 0.1, 0.61, 0.8))),
        judged(seen("window", (0.1, 0.1, 0.9, 0.7), None)),
    ],
)
def test_what_cannot_be_mended_is_rendered_again(result):
    remedy = remedy_for(result, photo(windows=[WINDOW]), room())
    assert remedy == Remedy("render again", remedy.advice, result.prompt_hint)  # no mask, prompt or draft
    assert (
        "Render again" in remedy.advice and "validate-layout fix" not in remedy.advice and remedy.prompt_hint
    )


def test_the_prompt_names_what_belongs_there_and_not_what_must_go():
    prompt = remedy_for(
        judged(seen("window", WINDOW, None), seen("door", None, DOOR)), photo(), room()
    ).prompt
    assert (
        "Left of the middle: the big window" in prompt and "unbroken wall" in prompt and "door" not in prompt
    )


def painted(picture, *boxes, colour=(40, 30, 30), pleated=False):
    picture = picture.copy()
    for box in boxes:
        left, top, right, bottom = np.multiply(box, SIZE * 2).astype(int)
        folds = 1 + 0.3 * pleated * np.sin(np.arange(left, right) / 2)
        picture[top:bottom, left:right] = folds[:, None] * colour
    return picture


def covered(remedy, box):
    return remedy.mask[mask_over([box], SIZE, margin=0)].mean()


@pytest.mark.parametrize("is_added", [True, False])
def test_a_windows_curtains_are_masked_with_it_and_other_curtains_are_not(is_added):
    own, other = (0.4, 0.15, 0.55, 0.75), (0.8, 0.15, 0.95, 0.75)
    dressed = painted(room(windows=[WINDOW]), own, other, colour=(160, 60, 60), pleated=True)
    if is_added:
        remedy = remedy_for(judged(seen("window", None, WINDOW)), photo(), dressed)
    else:
        remedy = remedy_for(judged(seen("window", WINDOW, None)), dressed, photo())
    assert covered(remedy, own) == 1 and covered(remedy, other) == 0


@pytest.mark.parametrize(("box", "pleated"), [((0.4, 0.15, 0.55, 0.75), False), ((0.4, 0.1, 1, 0.77), True)])
def test_a_wardrobe_or_a_slatted_wall_is_no_curtain(box, pleated):
    render = painted(room(windows=[WINDOW]), box, colour=(160, 60, 60), pleated=pleated)
    assert covered(remedy_for(judged(seen("window", None, WINDOW)), photo(), render), (0.47, 0, 1, 1)) == 0


def test_a_fireplace_is_masked_with_its_chimney_breast():
    remedy = remedy_for(judged(seen("fireplace", None, (0.4, 0.5, 0.6, 0.8))), photo(), room())
    assert covered(remedy, (0.4, 0.2, 0.6, 0.8)) == 1 and remedy.mask.mean() < 0.2


@pytest.mark.parametrize("framing", ["moved", "unknown"])
def test_removing_something_invented_needs_no_alignment(framing):
    result = judged(seen("column", None, WINDOW), seen("stair", None, DOOR), framing=framing)
    remedy = remedy_for(result, photo(), room())
    assert (remedy.route, remedy.needs_photo) == ("inpaint", False) and "fix" in result.recommendation
    assert covered(remedy, WINDOW) == covered(remedy, DOOR) == 1 and remedy.mask.mean() < 0.3
    assert remedy.prompt.count("bare wall and open floor") == 1 and "second" not in remedy.edit_prompt


def test_a_resized_window_is_asked_for_at_the_photos_size():
    wider = (0.2, 0.2, 0.6, 0.7)
    remedy = remedy_for(judged(replace(seen("window", WINDOW, wider), box=wider)), photo(), room())
    for prompt in (remedy.prompt, remedy.edit_prompt):
        assert "from 20% to 40% of the width and 20% to 55% of the height" in prompt and "60%" not in prompt
    assert remedy.needs_photo and covered(remedy, wider) == 1


def test_the_hint_names_nothing_of_another_room_and_drops_no_fault_in_silence():
    another = replace(seen("wall", (0, 0, 1, 1), (0, 0, 1, 1)), state="replaced", seems=None)
    hint = judged(another, seen("fireplace", None, DOOR), seen("window", WINDOW, None)).prompt_hint
    assert "Keep the big window" in hint and "fireplace" not in hint
    many = (seen(kind, None, DOOR) for kind in ("door", "window", "stair", "column", "beam"))
    assert judged(*many).prompt_hint.endswith("and add none.")


def test_what_took_a_things_place_is_not_asked_for_again():
    result = judged(replace(seen("fireplace", DOOR, DOOR), state="replaced", seems=None))
    remedy = remedy_for(result, photo(), room())
    assert remedy.prompt is None and remedy.needs_photo and "fireplace" not in remedy.edit_prompt
    assert "keep exactly what the photo has there" in remedy.prompt_hint


@pytest.mark.parametrize(
    ("size", "said"),
    [((3072, 3072), []), ((3073, 3072), ["Stability"]), ((3841, 1500), ["3840"]), ((301, 100), ["3:1"])],
)
def test_a_size_past_an_editors_limit_is_told(size, said):
    assert all(words in warning for words, warning in zip(said, past_limits(size), strict=True))


@pytest.mark.parametrize("tint", [0, 4])
def test_a_local_edit_is_undone_past_its_box_and_other_edits_stay(tint):
    right = photo(sofa=True) + tint
    render = painted(right, (0.6, 0.3, 0.85, 0.8))
    remedy = remedy_for(judged(seen("recess", None, DOOR)), photo(), render)
    assert (remedy.draft == right).all() and "all else that was new there" in remedy.advice
    assert (remedy.draft[~remedy.mask] == render[~remedy.mask]).all()


@pytest.mark.parametrize(
    "render",
    [
        painted(photo(), DOOR, (0.1, 0.6, 0.7, 0.95)),  # new furniture would go with it
        painted(photo(light=0.92), DOOR),  # the seam would show
        photo(),  # there is nothing to undo
    ],
)
def test_no_place_is_taken_from_the_photo_unless_the_edit_is_local(render):
    assert remedy_for(judged(seen("recess", None, DOOR)), photo(), render).draft is None


def test_a_listings_floor_gets_a_mask_and_a_prompt():
    floor = AspectChange("floor", "carpet in the render, pale oak in the photo", (0, 0.8, 1, 1))
    view = AspectChange("view", "another street", WINDOW)  # only noted, since it need not be kept
    remedy = remedy_for(judged(changes=(floor, view), keep=("floor",)), photo(), room())
    assert remedy.mask[320:].all() and not remedy.mask[:300].any()
    assert "(pale oak)" in remedy.prompt and "carpet" not in remedy.prompt
    assert remedy.draft is None and remedy.route == "inpaint"


def test_a_draft_that_would_be_only_the_photo_again_is_not_offered():
    with Image.open(SAMPLES / "room.jpg") as image:  # flat walls have too little to be lined up by
        real = np.asarray(image.resize(SIZE))
    remedy = remedy_for(judged(seen("recess", None, DOOR)), real, painted(real, DOOR))
    assert (remedy.route, remedy.draft, remedy.mask) == ("render again", None, None)
    assert "only the photo" in remedy.advice
