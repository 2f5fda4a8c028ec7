"""What all requests share: the root, the reviewer with its one cap, and the threads that do the work."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import Depends, Request

from validate_layout.app.background import Background
from validate_layout.common.fal import Account
from validate_layout.common.fal.ahead import AT_ONCE
from validate_layout.common.machine import usable_cores
from validate_layout.common.paid_calls import DEFAULT_MAX_CALLS
from validate_layout.look.reviewers import eyes_of
from validate_layout.look.reviewers.eyes import Reviewer
from validate_layout.store.root import Root


class Workshop:
    def __init__(
        self, root: Root, reviewer: str | Reviewer | None = None, max_fetches: int = DEFAULT_MAX_CALLS
    ) -> None:
        """Raises InputError for a reviewer that can't be asked."""
        self.root, self.max_fetches = root, max_fetches
        self.account = Account(max_calls=max_fetches)
        self.eyes = None if reviewer is None else eyes_of(reviewer, self.account)
        self.reviewer = reviewer if isinstance(reviewer, str) else ""
        self.reviewer_service = ", ".join(self.account.services) or self.reviewer
        # A check holds its pictures until it is done, so these threads are what bounds memory.
        self.checking = ThreadPoolExecutor(AT_ONCE if self.eyes else min(usable_cores(), AT_ONCE))
        self.decoding = ThreadPoolExecutor(2)  # for uploads and thumbnails, which wait for no look
        self.background = Background(root, self.account, self.eyes)

    def __enter__(self) -> "Workshop":
        return self

    def __exit__(self, *_: object) -> None:
        self.account.closed.set()
        for pool in (self.checking, self.decoding):
            pool.shutdown(cancel_futures=True)
        self.background.stop()

    def from_root(self, message: str) -> str:
        return message.replace(f"{self.root.folder}{os.sep}", "")


async def _workshop(request: Request) -> Workshop:
    return request.app.state.workshop


Shared = Annotated[Workshop, Depends(_workshop)]
