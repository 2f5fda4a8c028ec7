import json
import subprocess
import sys

import fal_client
import httpx
import numpy as np
import pytest
from PIL import Image

from tests.fal.stand_in import KEY, box_depth, encoded, sent_picture
from tests.paths import REPOSITORY
from validate_layout.common import files
from validate_layout.common.errors import InputError
from validate_layout.common.fal import Account, models
from validate_layout.common.fal.ahead import work_ahead
from validate_layout.run.depth.finder import DepthFinder, DepthWanted

ANYTHING = "fal-ai/image-preprocessors/depth-anything/v2"
MIDAS = "fal-ai/imageutils/depth"


def photo(path, shade=0, size=(240, 160), **options):
    with Image.open(REPOSITORY / "samples/room.jpg") as room:
        room.resize(size).point(lambda value: value - shade).save(path, **options)
    return path


@pytest.fixture
def wanted(tmp_path):
    slot = tmp_path / "preprocessed/room/depth_map.png"
    slot.parent.mkdir(parents=True)
    return DepthWanted(photo(tmp_path / "room.jpg"), photo(tmp_path / "new.png", 9), reference_slot=slot)


def find(wanted, model=None, **options):
    with Account(**options) as account:
        return DepthFinder(account, model).find(wanted), account.paid_calls


def renders(wanted, count):
    folder = wanted.render.parent
    return [DepthWanted(wanted.reference, photo(folder / f"{n}.png", n + 1)) for n in range(count)]


def find_all(many, **options):
    with Account(**options) as account:
        found = list(work_ahead(DepthFinder(account).find, many))
    assert [item for item, _ in found] == many
    return [maps for _, maps in found]


def endpoints(fal):
    return [job.endpoint for job in fal.submissions]


def cached():
    return [path for path in files.cache_folder().rglob("*") if path.is_file() and path.stat().st_size]


def test_the_client_has_no_backup_host_for_the_stand_in(fal):
    assert fal_client.client._fallback_url(httpx.URL(fal_client.client.QUEUE_URL_FORMAT)) is None
    assert httpx.URL(fal_client.client.QUEUE_URL_FORMAT).host == "127.0.0.1"


def test_a_missing_map_is_fetched_to_its_place_once(fal, wanted):
    found, paid = find(wanted)
    assert (found.reference, found.warnings, paid) == (wanted.reference_slot, (), 2)
    assert found.render.read_bytes() == encoded(box_depth())
    record = json.loads(found.reference.with_name("depth_map.source.json").read_text())
    assert (record["endpoint"], record["photo_sha256"]) == (ANYTHING, files.content_hash(wanted.reference))
    assert find(wanted) == (found, 0)
    assert find(wanted, offline=True) == (found, 0)
    assert endpoints(fal) == [ANYTHING] * 2


@pytest.mark.parametrize(
    ("metadata", "endpoint"),
    [
        (None, MIDAS),
        ("{broken", MIDAS),
        ('{"maps": {"depth": "yes"}}', MIDAS),
        ('{"maps": {"depth": {"provider": "fal.ai"}}}', MIDAS),
        ('\ufeff{"maps": {"depth": {"provider": "Zoe (fal-ai/image-preprocessors/zoe)"}}}', "zoe"),
        ('{"maps": {"depth": {"provider": "fal-ai/image-preprocessors/midas"}}}', "midas"),
    ],
)
def test_an_existing_map_is_kept_and_sets_the_renders_endpoint(fal, wanted, metadata, endpoint):
    theirs = encoded(box_depth(128, 96))
    wanted.reference_slot.write_bytes(theirs)
    if metadata:
        wanted.reference_slot.with_name("metadata.json").write_text(metadata, encoding="utf-8")
    found, _ = find(wanted, "marigold")
    assert found.reference.read_bytes() == theirs and found.render.exists()
    assert endpoints(fal) == [models.depth_endpoint(endpoint)]
    assert "--depth-model was not used" in found.warnings[0]


def test_an_unknown_endpoint_in_a_file_is_called_only_when_the_user_names_it(fal, wanted):
    wanted.reference_slot.write_bytes(encoded(box_depth()))
    wanted.reference_slot.with_name("metadata.json").write_text('{"maps":{"depth":{"provider":"me/depth"}}}')
    assert "--depth-model me/depth" in find(wanted)[0].why_not
    assert find(wanted, "me/depth")[0].render and endpoints(fal) == ["me/depth"]


def test_a_stale_map_is_no_evidence_and_is_not_overwritten(fal, wanted):
    before = find(wanted)[0].reference.read_bytes()
    photo(wanted.reference, 30)
    fal.depth_file = lambda job: encoded(box_depth(128, 96))
    found, _ = find(wanted, offline=True)
    assert found.reference is None and "has changed" in found.warnings[0]
    found, paid = find(wanted)
    assert found.reference.read_bytes() != before == wanted.reference_slot.read_bytes()
    assert paid == 1 and "has changed" in found.warnings[0]


def test_our_record_does_not_describe_a_map_that_replaced_ours(fal, wanted):
    find(wanted)
    wanted.reference_slot.write_bytes(encoded(box_depth(128, 96)))
    find(wanted)
    assert endpoints(fal)[2:] == [MIDAS]


def test_what_is_sent_is_small_upright_and_without_metadata(fal, wanted, capsys):
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    photo(wanted.reference, size=(2048, 1024), exif=exif, comment="12 Elm Road")
    find(wanted)
    sent = sent_picture(fal.submissions[0].image_url)
    assert sent.size == (512, 1024) and not sent.getexif() and "comment" not in sent.info
    assert fal.submissions[0].headers["X-Fal-Store-IO"] == "0"
    assert "expiration_duration_seconds" in fal.submissions[0].headers["X-Fal-Object-Lifecycle-Preference"]
    assert [r.headers["Authorization"] for r in fal.requests if "/files/" in r.path] == [None, None]
    assert capsys.readouterr().err.count("to fal.ai") == 1


@pytest.mark.parametrize("how", ["offline", "no key"])
def test_no_connection_without_a_key_or_offline(fal, wanted, monkeypatch, how):
    if how == "no key":
        monkeypatch.setenv("FAL_KEY", " ")
    found, paid = find(wanted, offline=how == "offline")
    assert (found.reference, found.warnings, paid, fal.requests) == (None, (), 0, [])
    assert "FAL_KEY" in found.why_not


@pytest.mark.parametrize(
    ("fault", "words", "posts", "paid"),
    [
        ("wrong key", "refused the key", 1, 0),
        ("no balance", "no balance", 1, 0),
        ("422", "Failed to load the image", 1, 1),
        ("429", "rate-limiting", 6, 0),
        ("502", "server error (HTTP 502)", 6, 0),
        ("503", "server error (HTTP 503): Runner lost", 1, 1),
        ("job failed", "CUDA out of memory", 1, 1),
        ("stuck", "no answer within 2 s", 1, 1),
        ("silent", "no answer within 2 s", 1, 1),
        ("dropped", "billed twice", 1, 1),
        ("not json", "can't be understood", 1, 1),
        ("plain http", "key was not sent", 1, 1),
        ("cut off", "was cut off", 1, 1),
        ("expired", "download from fal.ai failed (HTTP 404)", 1, 1),
        ("no picture", "no depth map", 1, 1),
        ("half a file", "no depth map", 1, 1),
        ("error page", "no depth map", 1, 1),
        ("flat", "no depth map", 1, 1),
        ("photo", "no depth map", 1, 1),
    ],
)
def test_each_failure_has_its_message_and_leaves_nothing(fal, wanted, monkeypatch, fault, words, posts, paid):
    if fault in ("stuck", "silent"):
        monkeypatch.setattr("validate_layout.common.paid_calls.DEFAULT_DEADLINE", 2)
    fal.fault = fault
    found, counted = find(wanted)
    (warning,) = found.warnings
    assert words in warning and "room.jpg" in warning and "pictures only" in warning
    assert not any(secret in warning for secret in (*KEY.split(":"), "base64", "\n"))
    assert (found.reference, fal.count("POST"), counted) == (None, posts, paid)
    assert fal.count("PUT") == (fault == "stuck")
    assert not cached() and not any(wanted.reference_slot.parent.iterdir())


def test_a_server_that_is_not_trusted_gets_nothing(fal, wanted, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    found, paid = find(wanted)
    assert "can't be reached" in found.why_not and (paid, fal.requests) == (0, [])


def test_a_passing_429_is_waited_out(fal, wanted):
    fal.fault = "429 once"
    found, paid = find(wanted)
    assert found.render and paid == 2


def test_a_mangled_key_is_not_sent_or_shown(fal, wanted, monkeypatch):
    monkeypatch.setenv("FAL_KEY", "first-line\nsecond-line")
    why_not = find(wanted)[0].why_not
    assert "FAL_KEY" in why_not and "line" not in why_not.partition("room.jpg")[2] and not fal.requests


@pytest.mark.parametrize("fault", ["wrong key", "422"])
def test_a_failure_is_not_repeated_for_every_render(fal, wanted, fault):
    fal.fault = fault
    assert all(found.why_not for found in find_all(renders(wanted, 6)))
    assert fal.count("POST") == 1


def test_a_blank_or_broken_render_is_not_paid_for(fal, wanted):
    wanted.render.write_bytes(encoded(np.zeros((100, 100, 3), np.uint8)))
    assert "blank" in find(wanted)[0].why_not
    wanted.render.write_text("<html>")
    assert "not a picture" in find(wanted)[0].why_not
    assert len(fal.submissions) == 1


def test_several_are_fetched_at_a_time_and_each_content_once(fal, wanted):
    find(wanted)
    fal.hold_until = 2 + 3  # none of the three ends until all are in the queue
    many = renders(wanted, 3)
    assert all(found.render for found in find_all(many + many))
    assert len(fal.submissions) == 5


def test_the_cap_holds_across_threads(fal, wanted):
    found = find_all(renders(wanted, 6), max_calls=3)
    assert len(fal.submissions) == 3
    assert sum("--max-fetches" in each.why_not for each in found) == 4


def test_two_processes_pay_once(fal, wanted, tmp_path):
    command = [sys.executable, REPOSITORY / "scripts/fetch_depth.py", wanted.reference, "--out"]
    runs = [subprocess.Popen([*command, tmp_path / name]) for name in "ab"]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert len(fal.submissions) == 1
    assert (tmp_path / "a/room_depth.png").read_bytes() == (tmp_path / "b/room_depth.png").read_bytes()


def test_an_unknown_model_name_lists_the_known_ones():
    with pytest.raises(InputError, match="depth-anything-v2"):
        DepthFinder(Account(), "best")


@pytest.mark.parametrize("session", [None, property(lambda client: httpx.Client())])
def test_nothing_is_sent_by_a_client_that_cannot_be_guarded(fal, wanted, monkeypatch, session):
    monkeypatch.setattr(fal_client.SyncClient, "_client", session)
    found, paid = find(wanted)
    assert (fal.submissions, paid, "nothing was sent" in found.warnings[0]) == ([], 0, True)
