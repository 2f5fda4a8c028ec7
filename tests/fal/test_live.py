"""The only test that reaches fal.ai, and it costs money. It runs when asked for by name:

VALIDATE_LAYOUT_LIVE_FAL_KEY=<key> pytest tests/fal/test_live.py
"""

import os

import pytest

from tests.paths import SAMPLES
from validate_layout.common.fal import Account
from validate_layout.run.depth.finder import DepthFinder, DepthWanted

ASKED = "VALIDATE_LAYOUT_LIVE_FAL_KEY"


@pytest.mark.skipif(not os.environ.get(ASKED), reason=f"set {ASKED} to make two paid calls")
def test_the_real_service_returns_depth_maps(monkeypatch):
    monkeypatch.setenv("FAL_KEY", os.environ[ASKED])
    with Account(max_calls=2) as account:
        found = DepthFinder(account).find(DepthWanted(SAMPLES / "room.jpg", SAMPLES / "restyled.jpg"))
    assert (found.why_not, account.paid_calls) == ("", 2)
