"""On flat, painted walls, where the right picture is known to the pixel."""

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw

from validate_layout import Finding
from validate_layout.fix.places import mask_over
from validate_layout.fix.remedy import remedy_for
from validate_layout.model.look import AspectChange, Element, Look
from validate_layout.model.measurement import Framing, Measurement
from validate_layout.model.question import Question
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
    assert remedy.draft is None and remedy.can_be_inpainted and reason in remedy.advice


@pytest.mark.parametrize(
    "result",
    [
        judged(seen("window", None, WINDOW), framing="moved"),
        judged(seen("window", WINDOW, None), framing="moved"),
        judged(seen("window", WINDOW, None), framing="unknown"),
        judged(seen("window", WINDOW, None), seen("corner", (0.5, 0.1, 0.51, 0.8), (0.6, 0.1, 0.61, 0.8))),
        judged(seen("window", (0.1, 0.1, 0.9, 0.7), None)),
    ],
)
def test_what_cannot_be_mended_is_rendered_again(result):
    remedy = remedy_for(result, photo(windows=[WINDOW]), room())
    assert remedy.draft is None and not remedy.can_be_inpainted
    assert "Render again" in remedy.advice and "control_strength 0." in remedy.advice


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


def test_a_taller_corner_masks_the_wall_up_to_the_next():
    left, right = (0.2, 0.2, 0.22, 0.8), (0.7, 0.2, 0.72, 0.8)
    taller = replace(seen("corner", right, (0.7, 0.1, 0.72, 0.8)), seems="larger")
    kept = replace(seen("corner", left, left), name="left corner", seems=None)
    remedy = remedy_for(judged(taller, kept), photo(), room())
    assert covered(remedy, (0.2, 0.1, 0.72, 0.8)) == 1 and covered(remedy, (0.8, 0, 1, 1)) == 0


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
    assert remedy.draft is None and remedy.can_be_inpainted
