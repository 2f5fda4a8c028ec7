import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.review import studio
from validate_layout.common.errors import InputError
from validate_layout.present.report.disclosure import Label, labelled

LONG = Label(
    "Digitally altered: the furniture was added", "https://example.com/listings/14-quayside/originals"
)


def copies(folder="out"):
    """The names of the renders that have one. Each must have its original right after it."""
    names = sorted(path.name for path in Path(folder).iterdir())
    assert names[1::2] == [name.replace(".jpg", ".original.jpg") for name in names[::2]]
    return [name.removesuffix(".disclosed.jpg") for name in names[::2]]


@pytest.mark.parametrize(
    ("size", "label"),
    [((900, 600), Label()), ((400, 1600), LONG), ((1600, 100), Label()), ((900, 600), LONG)],
)
def test_the_label_is_whole_and_the_rest_is_untouched(size, label):
    copy = np.asarray(labelled(Image.new("RGB", size, (128, 128, 128)), label).convert("L"))
    assert copy.shape == size[::-1] and copy.max() > 240 and copy.min() < 40
    marked = copy != 128
    assert not (marked[:, -1].any() or marked[0].any()) and 0.005 < marked.mean() < 0.2


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        (Label("\U0010fffd"), "label_font"),
        (Label(font=Path("gone.ttf")), "gone.ttf"),
        (Label("word " * 400), "shorten"),
    ],
)
def test_a_label_that_could_not_be_read_is_refused(label, cause):
    with pytest.raises(InputError, match=cause):
        labelled(Image.new("RGB", (900, 600)), label)


def test_only_a_pass_is_copied_and_never_taken_for_a_render(validate, project):
    studio.copy_sample("restyled", project / "renders/unseen.png", (456, 304))
    for _ in range(2):
        run = validate("--disclose", project / "renders/out", "--json")
        assert [result["profile"] for result in run.results] == ["listing"] * 3
        assert "copy of loft, since it failed" in run.err and "copy of unseen, since nobody" in run.err
    assert copies(project / "renders/out") == ["japandi"]
    assert validate("japandi", "--disclose", "out", "--profile", "redesign", "--json").result["keep"] == []


def test_a_copy_has_the_projects_label_and_iptcs_mark(validate, project):
    validate("--disclose", "plain")
    settings = project / "validate-layout.json"
    label = {"label": "Altered & <staged>", "label_link": "example.com/1"}
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | label))
    validate("--disclose", "out")
    with Image.open("out/japandi.disclosed.jpg") as copy, Image.open("plain/japandi.disclosed.jpg") as plain:
        xmp = ElementTree.fromstring(copy.info["xmp"])
        assert np.abs(np.asarray(copy, int) - np.asarray(plain)).max() > 100
    kind = xmp.findtext(".//{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}DigitalSourceType")
    assert kind.endswith("/compositeWithTrainedAlgorithmicMedia")
    assert xmp.findtext(".//{*}li") == "Altered & <staged> example.com/1"
    with Image.open("out/japandi.disclosed.original.jpg") as original:
        photo = np.asarray(Image.open(project / "references/lounge.jpg"), int)
        assert "xmp" not in original.info and np.abs(photo - np.asarray(original)).mean() < 2


def test_stale_copies_go_and_others_stay(validate, command, project):
    renders = project / "renders"
    for name in ("deleted", "renamed"):
        shutil.copy(renders / "japandi.png", renders / f"{name}.png")
    validate("--disclose", "out")
    assert copies() == ["deleted", "japandi", "renamed"]
    validate("loft", "--disclose", "out")
    assert copies() == ["deleted", "japandi", "renamed"]

    (renders / "deleted.png").unlink()
    (renders / "renamed.png").rename(renders / "calm.png")
    assert "deleted.disclosed.jpg" in validate("--disclose", "out").err and copies() == ["calm", "japandi"]
    command("review", "decide", "--project", project, "japandi", "fail", "--reason", "No.")
    validate("loft", "--disclose", "out")
    assert copies() == []


def test_the_copy_of_the_last_render_goes_too(validate, project):
    validate("--disclose", "out")
    shutil.rmtree(project / "renders")
    assert validate("--disclose", "out").status == 2 and copies() == []


def test_loose_renders_and_a_project_share_a_folder(validate, command):
    def loose(*renders):
        command(
            "room.jpg",
            *renders,
            "--no-images",
            "--disclose",
            "out",
            "--profile",
            "redesign",
            "--gate",
            "layout",
        )
        return copies()

    validate("--disclose", "out")
    studio.copy_sample("room", Path("room.jpg"), (600, 400))
    for name in ("japandi.png", "other.png"):
        studio.copy_sample("restyled", Path(name), (600, 400))
    assert loose("japandi.png") == ["japandi-2", "japandi"]
    assert loose("other.png") == ["japandi-2", "japandi", "other"]
    Path("japandi.png").unlink()
    assert loose("other.png") == ["japandi", "other"]


def test_copies_from_version_0_2_are_known(validate):
    Path("out").mkdir()
    for name in ("japandi", "loft", "elsewhere"):
        comment = b"Virtually staged. Labelled by validate-layout."
        Image.new("RGB", (80, 80)).save(f"out/{name}.disclosed.jpg", comment=comment)
    assert "elsewhere.disclosed.jpg is from version 0.2" in validate("--disclose", "out").err
    Path("out/elsewhere.disclosed.jpg").unlink()
    assert copies() == ["japandi"]


def test_no_file_of_the_users_is_replaced_or_removed(validate):
    theirs = [Path("out", f"{name}.disclosed.jpg") for name in ("japandi", "loft")]
    Path("out").mkdir()
    for path in theirs:
        path.write_bytes(b"theirs")
    run = validate("--disclose", "out")
    assert run.status == 2 and "no copy of ours" in run.err
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"theirs"] * 2
    assert "--disclose takes a folder" in validate("--disclose", theirs[0]).err


@pytest.mark.parametrize(
    "allowed", [("--expect", "window on the left wall: removed"), ("--ignore", "0,0.1,0.35,0.75")]
)
def test_a_change_that_a_redesign_allowed_reaches_no_buyer_until_it_is_accepted(
    command, validate, project, allowed
):
    assert validate("loft", *allowed, "--json").result["overall"] == "PASS"
    run = validate("--disclose", "out", "--report", "buyers.html", "--client")
    assert copies() == ["japandi"]
    assert "copy of loft, since it changes the property" in run.err and "left out loft" in run.err
    command("review", "decide", "--project", project, "loft", "pass", "--reason", "It is bricked up now.")
    validate("--disclose", "out")
    assert copies() == ["japandi", "loft"]


def test_a_pass_that_does_not_cover_a_listing_is_named(command, validate, project):
    validate()
    for name in ("japandi", "loft"):
        studio.copy_sample("restyled", project / f"renders/new_{name}.png", (450 + len(name), 304))
    validate()
    command("review", "decide", "--project", project, "pass", "--reason", "Fine.")
    told = validate("--disclose", "out").err
    assert "new_japandi: The user's PASS" in told and "new_loft: The user's PASS" in told
