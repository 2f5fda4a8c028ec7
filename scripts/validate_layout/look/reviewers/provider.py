"""`anthropic:MODEL` and the like: a model provider's API, with the user's own key."""

import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

from validate_layout.common.dependencies import install_command
from validate_layout.common.errors import InputError
from validate_layout.common.paid_calls import PaidCalls, check_key, key_in
from validate_layout.look.reviewers.eyes import ENOUGH_CONTEXT, Eyes, Jpegs, Reply


@dataclass(frozen=True)
class Provider:
    name: str
    client: str  # the module of its library
    key_variables: tuple[str, ...]
    address_variable: str


PROVIDERS = {
    "anthropic": Provider("Anthropic", "anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"),
    "openai": Provider("OpenAI", "openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "google": Provider(
        "Google", "google.genai", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL"
    ),
    "openrouter": Provider("OpenRouter", "openai", ("OPENROUTER_API_KEY",), "OPENROUTER_BASE_URL"),
    "openai-chat": Provider("", "openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
}
_loading = Lock()  # two threads that import one large package can each meet it half made
# By address. A local server works on one request at a time, and a wait in its queue would eat the deadline.
_turns: dict[str | None, Lock] = {}
# Some servers drop the pictures, or the start of a long request, without a word.
_CHECK_THE_SERVER = f"Check that the model takes pictures, and that {ENOUGH_CONTEXT}"


def provider_eyes(kind: str, model: str, calls: PaidCalls) -> Eyes:
    provider = PROVIDERS[kind]
    _require_libraries(kind, provider)
    key, key_variable = key_in(*provider.key_variables), " or ".join(provider.key_variables)
    address = os.environ.get(provider.address_variable, "").strip() or None
    if kind == "openai-chat":
        if not address:  # else pictures meant for the user's own server would go to OpenAI
            example = "such as http://localhost:11434/v1"
            raise InputError(f"{kind}:{model} needs the server's address in OPENAI_BASE_URL, {example}")
    elif not key:
        raise InputError(f"{kind}:{model} needs a key; set {key_variable} in the environment")
    check_key(key, key_variable)
    service = _host(address, provider.address_variable) if address else provider.name
    is_local = kind == "openai-chat" and _is_local(service)
    calls.expect(service, is_local=is_local)
    turn = _turns.setdefault(address, Lock()) if is_local else nullcontext()

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        with _loading:  # it takes seconds, which are no part of the deadline
            from validate_layout.look.reviewers.endpoint import Endpoint
            from validate_layout.look.reviewers.provider_request import request

            endpoint = Endpoint(kind, model, service, key, key_variable, address, provider.address_variable)
            client = endpoint.client()
        with turn, calls.paying(service):
            return request(endpoint, client, calls, jpegs, prompt, schema)

    return Eyes(look, f"{kind}:{model} at {address}", _CHECK_THE_SERVER if kind == "openai-chat" else "")


def _is_local(host: str) -> bool:
    """On this machine, or on its own network."""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal", ".home.arpa"))


def _require_libraries(kind: str, provider: Provider) -> None:
    if sys.version_info < (3, 11):
        raise InputError(
            f'{kind} reviewers need Python 3.11 or newer, with the extra "reviewers"; '
            "claude, codex and fal:MODEL work in this one"
        )
    try:
        installed = find_spec("pydantic_ai") and find_spec(provider.client)
    except ImportError:
        installed = None
    if not installed:
        raise InputError(f'the extra "reviewers" is not installed. Run: {install_command("reviewers")}')


def _host(address: str, variable: str) -> str:
    """The rest of an address may hold a password."""
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise InputError(f"{variable} must be an address that starts with http:// or https://")
