"""Where a provider's requests go, and the client that sends them."""

from dataclasses import dataclass, field
from typing import Any

from pydantic_ai.models import Model


@dataclass(frozen=True)
class Endpoint:
    kind: str
    model: str
    service: str  # its name in messages
    key: str = field(repr=False)
    key_variable: str
    address: str | None = field(repr=False)
    address_variable: str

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
