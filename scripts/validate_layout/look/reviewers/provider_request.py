"""One request to a model provider, through pydantic-ai."""

import asyncio
import logging
import warnings
from contextlib import suppress
from typing import Any

import httpx
from pydantic_ai import BinaryContent, ModelRequest, ModelResponse, UserPromptPart, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from validate_layout.common.paid_calls import CallError, PaidCalls
from validate_layout.look.reviewers.endpoint import Endpoint
from validate_layout.look.reviewers.eyes import Jpegs, Reply, in_order
from validate_layout.look.reviewers.provider_errors import BUSY, explained, is_no_answer

TRIES_WHEN_BUSY = 6
FIRST_PAUSE = 1.0  # seconds; it doubles
_SETTINGS: dict[str, Any] = {
    "openai-chat": {
        "timeout": httpx.Timeout(None, connect=10)
    },  # our deadline may be later than the client's
    # What these can be asked in order not to keep the pictures.
    "openai": {"openai_store": False},
    "openrouter": {"openrouter_provider": {"data_collection": "deny"}},
}

# check() prints nothing.
logging.getLogger("google_genai").addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", category=exceptions.DeprecatedModelWarning)


def request(
    endpoint: Endpoint,
    client: Model,
    calls: PaidCalls,
    jpegs: Jpegs,
    prompt: str,
    schema: dict[str, Any],
) -> Reply:
    parts = [
        part if isinstance(part, str) else BinaryContent(part, media_type="image/jpeg")
        for part in in_order(jpegs, prompt)
    ]
    messages, deadline = [ModelRequest([UserPromptPart(parts)])], calls.deadline_of(endpoint.service)
    form = ModelRequestParameters()  # for a model without structured output, the prompt gives the form
    if client.profile.get("supports_json_schema_output"):
        answer = OutputObjectDefinition(schema, name="answer", strict=True)
        form = ModelRequestParameters(output_mode="native", output_object=answer)

    async def send() -> ModelResponse:
        settings, tries = _SETTINGS.get(endpoint.kind), 0
        async with client:
            while True:
                try:
                    return await model_request(
                        client, messages, model_settings=settings, model_request_parameters=form
                    )
                except BUSY as error:
                    tries += 1
                    pause = error.retry_after or FIRST_PAUSE * 2 ** (tries - 1)
                    if tries == TRIES_WHEN_BUSY or pause > deadline / 2 or error.in_stream:
                        raise
                    await asyncio.sleep(pause)
                    if calls.closed.is_set():
                        raise

    try:
        # In a thread of its own, so the caller may be inside an event loop. The later limit hangs up.
        response = calls.in_time(
            endpoint.service, lambda: asyncio.run(asyncio.wait_for(send(), deadline + 0.5))
        )
    except CallError:
        raise
    except Exception as error:
        if is_no_answer(error):
            return Reply("")
        raise explained(error, endpoint) from None
    usage, dollars = response.usage, response.usage.cost
    if dollars is None and endpoint.kind != "openai-chat":
        with suppress(LookupError, ValueError, AssertionError):  # a model that the price list lacks
            dollars = response.cost().total_price
    calls.add_usage(endpoint.service, usage.input_tokens, usage.output_tokens, float(dollars or 0))
    return Reply(_answer_in(response), endpoint.model, response.finish_reason == "length")


def _answer_in(response: ModelResponse) -> str:
    """LM Studio gives a thinking model's answer as reasoning. JSON with more thought after it is a draft."""
    text, thought = (response.text or "").strip(), (response.thinking or "").strip()
    return text or (thought if thought.endswith(("}", "```")) else "")
