"""`claude`: Claude Code, with the user's login. It gets the pictures in its one request, and no tool."""

import base64
import json
import tempfile
from typing import Any

from validate_layout.common.paid_calls import PaidCalls
from validate_layout.look.reviewers.eyes import Eyes, Jpegs, Reply, in_order
from validate_layout.look.reviewers.program import Program

# --safe-mode keeps the look blind: no CLAUDE.md, plugin or hook. --bare would drop the login too.
_WORDS = [
    *("-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", ""),
    *("--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
]
# With one turn it does not ask again by itself. Whether an answer will do is for us to say.
_ONE_TURN = ["--max-turns", "1"]
# Left alone, it tries a bad key for minutes, and repeats a refused question.
_SETTINGS = {"CLAUDE_CODE_MAX_RETRIES": "2", "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1"}
_KEYS = ("ANTHROPIC_API_KEY",)  # it would bill this in preference to the login
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def claude_eyes(model: str, calls: PaidCalls) -> Eyes:
    program = Program("claude", calls, _SETTINGS, without=_KEYS)
    words = [*_WORDS, *_ONE_TURN, *([f"--model={model}"] if model else [])]

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        content = [*map(_block, in_order(jpegs, prompt))]
        message = json.dumps({"type": "user", "message": {"role": "user", "content": content}})
        with calls.paying("claude"), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            events = program.events([*words, "--json-schema", json.dumps(schema)], f"{message}\n", empty)
            last, usage = events[-1], events[-1].get("usage") or {}
            tokens_in = sum(usage.get(name) or 0 for name in _INPUT_TOKENS)
            calls.add_usage("claude", tokens_in, usage.get("output_tokens"), last.get("total_cost_usd"))
            if last.get("stop_reason") == "refusal":
                return Reply("")
            if last.get("is_error") and last.get("subtype") != "error_max_turns":
                raise program.failure(last.get("result") or last.get("subtype"))
        used = next((event["model"] for event in events if event.get("model")), model or "claude")
        return Reply(last.get("structured_output") or last.get("result") or _last_said(events), str(used))

    return Eyes(look, f"claude:{model}")


def _last_said(events: list[dict[str, Any]]) -> dict[str, Any] | str:
    """An answer that Claude Code itself turned down, if only for an optional key that was left out."""
    turns = (event["message"]["content"] for event in events if event.get("type") == "assistant")
    said = (block.get("input") or block.get("text") for turn in turns for block in turn)
    return ["", *filter(None, said)][-1]


def _block(part: str | bytes) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = base64.b64encode(part).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}}
