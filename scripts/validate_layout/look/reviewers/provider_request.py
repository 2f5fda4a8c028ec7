"""One request to a model provider, through pydantic-ai."""

import asyncio
import logging
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai import BinaryContent, ModelRequest, ModelResponse, UserPromptPart, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from validate_layout.common.paid_calls import CallError, PaidCalls, quoted

TRIES_WHEN_BUSY = 6
FIRST_PAUSE = 1.0  # seconds; it doubles
_BUSY = (exceptions.ModelRateLimitError, exceptions.ModelOverloadedError)
# What each provider can be asked in order not to keep the pictures.
_PRIVACY: dict[str, Any] = {
    "openai": {"openai_store": False},
    "openrouter": {"openrouter_provider": {"data_collection": "deny"}},
}

# check() prints nothing.
logging.getLogger("google_genai").addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", category=exceptions.DeprecatedModelWarning)


@dataclass(frozen=True)
class Endpoint:
    kind: str
    model: str
    service: str  # its name in messages
    key: str = field(repr=False)
    key_variable: str
    address: str | None = field(repr=False)

    def client(self) -> Model:
        """One for each request, since a client belongs to one event loop."""
        options: dict[str, Any] = {"api_key": self.key or "none", "base_url": self.address}
        if self.kind == "google":
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            return GoogleModel(self.model, provider=GoogleProvider(**options))
        model: Any
        if self.kind == "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            model = AnthropicModel(self.model, provider=AnthropicProvider(**options))
        elif self.kind == "openrouter":
            from pydantic_ai.models.openrouter import OpenRouterModel
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            model = OpenRouterModel(self.model, provider=OpenRouterProvider(**options))
        else:
            from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
            from pydantic_ai.providers.openai import OpenAIProvider

            api = OpenAIResponsesModel if self.kind == "openai" else OpenAIChatModel
            model = api(self.model, provider=OpenAIProvider(**options))
        model.client.max_retries = 0  # it would send a broken-off request again, to be billed twice
        return model


def request(
    endpoint: Endpoint,
    client: Model,
    calls: PaidCalls,
    pictures: list[bytes],
    prompt: str,
    schema: dict[str, Any],
) -> str:
    """The reply's text, which is empty for a refusal."""
    attached = [BinaryContent(picture, media_type="image/jpeg") for picture in pictures]
    messages = [ModelRequest([UserPromptPart([*attached, prompt])])]
    form = ModelRequestParameters()  # for a model without structured output, the prompt gives the form
    if client.profile.get("supports_json_schema_output"):
        answer = OutputObjectDefinition(schema, name="answer", strict=True)
        form = ModelRequestParameters(output_mode="native", output_object=answer)

    async def send() -> ModelResponse:
        settings, tries = _PRIVACY.get(endpoint.kind), 0
        async with client:
            while True:
                try:
                    return await model_request(
                        client, messages, model_settings=settings, model_request_parameters=form
                    )
                except _BUSY as error:
                    tries += 1
                    pause = error.retry_after or FIRST_PAUSE * 2 ** (tries - 1)
                    if tries == TRIES_WHEN_BUSY or pause > calls.deadline / 2 or error.in_stream:
                        raise
                    await asyncio.sleep(pause)
                    if calls.closed.is_set():
                        raise

    try:
        # In a thread of its own, so the caller may be inside an event loop. The later limit hangs up.
        response = calls.in_time(
            endpoint.service, lambda: asyncio.run(asyncio.wait_for(send(), calls.deadline + 0.5))
        )
    except CallError:
        raise
    except (exceptions.ContentFilterError, exceptions.ModelEmptyResponseError):
        return ""
    except Exception as error:
        raise _explained(error, endpoint) from None
    usage, dollars = response.usage, response.usage.cost
    if dollars is None and endpoint.kind != "openai-chat":
        with suppress(LookupError, ValueError, AssertionError):  # a model that the price list lacks
            dollars = response.cost().total_price
    calls.add_usage(endpoint.service, usage.input_tokens, usage.output_tokens, float(dollars or 0))
    return response.text or ""


def _explained(error: Exception, endpoint: Endpoint) -> CallError:
    """Never the error's own text, which may hold a header."""
    service = endpoint.service
    if isinstance(error, exceptions.ModelConnectionError):
        if error.phase in ("pool", "connect"):
            return CallError(f"{service} can't be reached; check the address and network", True, billed=False)
        return CallError(f"the connection to {service} broke; not sent again, as that could be billed twice")
    if not isinstance(error, exceptions.ModelHTTPError):
        return CallError(f"{service} sent a reply that can't be understood ({type(error).__name__})")
    status, said = f"(HTTP {error.status_code})", quoted(_message(error.body), endpoint.key)
    lasting_causes = (
        (exceptions.ModelAuthenticationError, f"refused the key {status}; check {endpoint.key_variable}"),
        (exceptions.ModelNotFoundError, f"has no model {endpoint.model} {status}{said}"),
        (exceptions.ModelQuotaExceededError, f"says that the balance or quota is used up {status}"),
        (_BUSY, f"is busy, or is rate-limiting this key {status}; try again later"),
    )
    for kind, cause in lasting_causes:
        if isinstance(error, kind):
            return CallError(f"{service} {cause}", True, billed=error.in_stream)
    cause = "had a server error" if error.status_code >= 500 else "rejected the request"
    return CallError(f"{service} {cause} {status}{said}", billed=error.in_stream)


def _message(body: object) -> object:
    return _message(body.get("error") or body.get("message")) if isinstance(body, dict) else body
