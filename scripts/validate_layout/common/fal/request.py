"""One job through fal's queue, ended by our deadline whatever the client is doing."""

import contextlib
import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import fal_client
import httpx

from validate_layout.common.errors import InputError
from validate_layout.common.fal import errors
from validate_layout.common.fal.errors import FalError
from validate_layout.common.paid_calls import PaidCalls

PRIVACY_HEADERS = {
    "X-Fal-Store-IO": "0",
    "X-Fal-Object-Lifecycle-Preference": '{"expiration_duration_seconds": 600}',
}
FAL_DOMAINS = (".fal.run", ".falrun.com", ".fal.ai")
# The client would try ten times, for about 50 s, even with no network at all.
TRIES_UNREACHABLE = 3
TRIES_REFUSED = 6
CANCEL_SECONDS = 2.0

Value = TypeVar("Value")

logging.getLogger("fal_client").addHandler(logging.NullHandler())


class Job:
    def __init__(self, key: str, calls: PaidCalls) -> None:
        self._key, self._calls = key, calls
        self._over = threading.Event()
        self._job: Any = None
        self._queue_host = ""
        self._submissions = 0
        self._status: int | None = None  # of the answer to the latest submission
        self.may_be_billed = False

    def run(self, endpoint: str, arguments: dict[str, Any], collect: Callable[[Any], Value]) -> Value:
        def work() -> Value:
            try:
                return collect(self._reply(endpoint, arguments))
            except Exception as error:
                raise self._explain(error) from None

        try:
            return self._calls.in_time("fal.ai", work)
        except FalError as error:
            if error.timed_out and self._status == 429:
                error = errors.from_status(429, None, self._key)
            error.billed = self.may_be_billed
            raise error from None
        finally:
            self._over.set()
            self._cancel()

    def _reply(self, endpoint: str, arguments: dict[str, Any]) -> Any:
        client = fal_client.SyncClient(key=self._key, default_timeout=self._calls.deadline + 1)
        # The client has no setting for its retries, so they are watched from its HTTP session.
        session = getattr(client, "_client", None)
        if not isinstance(session, httpx.Client) or session is not client._client:
            raise FalError(
                "nothing was sent: with this version of fal-client, a call could be billed twice or the key "
                "go astray; install fal-client 1.0",
                True,
            )
        session.event_hooks = {"request": [self._before], "response": [self._after]}
        self._job = client.submit(endpoint, arguments, headers=PRIVACY_HEADERS)
        self.may_be_billed = True
        pause = 0.1
        while not isinstance(status := self._job.status(), fal_client.Completed):
            if self._over.wait(pause):
                raise FalError("the run was stopped")
            pause = min(pause * 1.5, 1.0)
        job, self._job = self._job, None
        reply = job.get()  # a failed job is COMPLETED too, and this raises its HTTP error
        if status.error:
            raise FalError(f"the model failed at fal.ai{errors.quote(status.error, self._key)}")
        return reply

    def _before(self, request: httpx.Request) -> None:
        url = request.url
        self._queue_host = self._queue_host or url.host
        if url.scheme != "https" or not (url.host == self._queue_host or url.host.endswith(FAL_DOMAINS)):
            raise FalError("the reply named an address that is not fal's over https; the key was not sent")
        if self._over.is_set() and request.method != "PUT":
            raise FalError("the run was stopped")
        if request.method != "POST":
            return
        if self.may_be_billed:
            raise FalError("the connection to fal.ai broke; not sent again, as that could be billed twice")
        if self._status is None and self._submissions >= TRIES_UNREACHABLE:
            raise FalError("fal.ai can't be reached; check the network, proxy and certificates", True)
        if self._status is not None and self._submissions >= TRIES_REFUSED:
            raise errors.from_status(self._status, None, self._key)
        self._submissions += 1
        self._status = None
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("send_request_body.started") and details["request"].method == b"POST":
            self.may_be_billed = True

    def _after(self, response: httpx.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code
            self.may_be_billed = response.is_success

    def _cancel(self) -> None:
        if (job := self._job) is None:
            return

        def cancel() -> None:
            with contextlib.suppress(Exception):
                job.cancel()

        canceller = threading.Thread(target=cancel, daemon=True)
        canceller.start()
        canceller.join(CANCEL_SECONDS)

    def _explain(self, error: Exception) -> InputError:
        """Never the error's own text, which may hold a header."""
        if isinstance(error, InputError):
            return error
        if isinstance(error, fal_client.FalClientHTTPError):
            return errors.from_status(error.status_code, error.message, self._key)
        if isinstance(error, httpx.HTTPError | OSError | ImportError):
            return FalError(f"the connection to fal.ai failed ({type(error).__name__})")
        return FalError(f"fal.ai sent a reply that can't be understood ({type(error).__name__})")
