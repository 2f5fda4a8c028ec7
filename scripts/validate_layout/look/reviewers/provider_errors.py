"""A provider's failures in words that say what to do, with the provider's own beside them."""

import json
import re
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic_ai import exceptions

from validate_layout.common.paid_calls import CallError, quoted
from validate_layout.look.reviewers.endpoint import Endpoint
from validate_layout.look.reviewers.eyes import ENOUGH_CONTEXT

BUSY = (exceptions.ModelRateLimitError, exceptions.ModelOverloadedError)
# Local servers give these causes in words alone, and under any status.
_SMALL_CONTEXT = re.compile(r"context[ _](size|length|window)|maximum model length|n_ctx", re.I)
_NO_PICTURES = re.compile(
    r"(not support|missing data required for) (images|image input|vision|multimodal)"
    r"|image.(input|url) is (not|only) supported|not a multimodal",
    re.I,
)


def is_no_answer(error: Exception) -> bool:
    """The request went through, and the model declined or said nothing."""
    is_empty = isinstance(error, exceptions.ModelEmptyResponseError) and not _message(error.body)
    return is_empty or isinstance(error, exceptions.ContentFilterError)


def explained(error: Exception, endpoint: Endpoint) -> CallError:
    service = endpoint.service
    if isinstance(error, exceptions.ModelConnectionError):  # never its own text, which may hold a header
        if error.phase in ("pool", "connect"):
            return CallError(f"{service} can't be reached; check the address and network", True, billed=False)
        return CallError(f"the connection to {service} broke; not sent again, as that could be billed twice")
    if isinstance(error, exceptions.ModelHTTPError):
        return _answered(error, endpoint)
    if isinstance(error, exceptions.UserError):  # nothing was sent
        said = quoted(error.message, endpoint.key)
        return CallError(f"{endpoint.model} can't be asked{said}", True, billed=False)
    if _lacks_version(endpoint):
        return _wrong_address(endpoint, "")
    said = quoted(_message(getattr(error, "body", None)), endpoint.key) or f" ({type(error).__name__})"
    return CallError(f"{service} sent a reply that can't be understood{said}", rejected=True)


def _answered(error: exceptions.ModelHTTPError, endpoint: Endpoint) -> CallError:
    words = _message(error.body)
    said = f" (HTTP {error.status_code}){quoted(words, endpoint.key)}"
    names_the_model = isinstance(error, exceptions.ModelNotFoundError) and endpoint.model in words
    if error.status_code in (404, 405) and not names_the_model and _lacks_version(endpoint):
        return _wrong_address(endpoint, said)
    lasting_causes = (
        (
            isinstance(error, exceptions.ModelContextWindowExceededError) or _SMALL_CONTEXT.search(words),
            f"has too small a context for a look{said}; see that {ENOUGH_CONTEXT}",
        ),
        (_NO_PICTURES.search(words), f"can't show pictures to {endpoint.model}{said}; use a vision model"),
        (
            isinstance(error, exceptions.ModelAuthenticationError),
            f"refused the key{said}; check {endpoint.key_variable}",
        ),
        (isinstance(error, exceptions.ModelNotFoundError), f"has no model {endpoint.model}{said}"),
        (
            isinstance(error, exceptions.ModelQuotaExceededError),
            f"says that the balance or quota is used up{said}",
        ),
        (isinstance(error, BUSY), f"is busy, or is rate-limiting this key{said}; try again later"),
    )
    for applies, cause in lasting_causes:
        if applies:
            return CallError(f"{endpoint.service} {cause}", True, billed=error.in_stream)
    cause = "had a server error" if error.status_code >= 500 else "rejected the request"
    return CallError(f"{endpoint.service} {cause}{said}", billed=error.in_stream, rejected=True)


def _lacks_version(endpoint: Endpoint) -> bool:
    """The clients of Anthropic and Google add it themselves."""
    if not endpoint.address or endpoint.kind in ("anthropic", "google"):
        return False
    return not re.search(r"/v\d\w*(/openai)?/?$", urlsplit(endpoint.address).path)


def _wrong_address(endpoint: Endpoint, said: str) -> CallError:
    remedy = f"{endpoint.address_variable} should most likely end in /v1"
    return CallError(f"{endpoint.service} has no model at that address{said}; {remedy}", True, billed=False)


def _message(body: object) -> str:
    """OpenRouter's own message is "Provider returned error", and the one that matters is in its metadata."""
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict):
        inner = (body.get(name) for name in ("metadata", "raw", "error", "message", "detail", "msg"))
        return next(filter(None, map(_message, inner)), "")
    if isinstance(body, str) and body.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return _message(json.loads(body))
    return body if isinstance(body, str) else ""
