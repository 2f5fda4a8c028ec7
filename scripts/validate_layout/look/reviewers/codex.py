"""`codex`: OpenAI's Codex, with the user's login. It runs in a folder that holds the packet alone."""

import json
import tempfile
from pathlib import Path
from typing import Any

from validate_layout.common.paid_calls import PaidCalls
from validate_layout.look.reviewers.eyes import Eyes, Jpegs, Reply
from validate_layout.look.reviewers.program import Program

# Each switch is named, since --ignore-user-config would also drop the provider that the user chose.
_FEATURES = (
    *("shell_tool", "view_image", "image_generation", "browser_use", "computer_use"),
    *("apps", "plugins", "hooks", "memories", "unbounded_connection_retries"),
)
_SETTINGS = (
    *("agents.enabled=false", "web_search=disabled"),
    *("skills.include_instructions=false", "developer_instructions=''", "project_doc_max_bytes=0"),
)
_BARE = [*(f"--disable={name}" for name in _FEATURES), *(f"--config={setting}" for setting in _SETTINGS)]
_WORDS = ["exec", "--skip-git-repo-check", "--ephemeral", "-s", "read-only", *_BARE]
_KEYS = ("CODEX_API_KEY",)  # it would bill this in preference to the login


def codex_eyes(model: str, calls: PaidCalls) -> Eyes:
    program = Program("codex", calls, without=_KEYS)

    def look(jpegs: Jpegs, prompt: str, schema: dict[str, Any]) -> Reply:
        with calls.paying("codex"), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            form, answer = Path(folder, "schema.json"), Path(folder, "answer.json")
            form.write_text(json.dumps(schema), "utf-8")
            words = [*_WORDS, *_without_mcp_servers(program, folder)]
            words += ["-C", folder, "--output-schema", str(form), "-o", str(answer)]
            for label, jpeg in jpegs.items():  # Codex puts each file's name before its picture
                path = Path(folder, f"{label}.jpg")
                path.write_bytes(jpeg)
                words += ["-i", str(path)]
            words += [*([f"--model={model}"] if model else []), "--json", "-"]
            events = {event.get("type"): event for event in program.events(words, prompt, folder)}
            if "turn.completed" not in events:
                failure = events.get("turn.failed", {}).get("error") or events.get("error", {})
                raise program.failure(failure.get("message"))
            usage = events["turn.completed"].get("usage") or {}
            calls.add_usage("codex", usage.get("input_tokens"), usage.get("output_tokens"))
            return Reply(answer.read_text("utf-8", "replace") if answer.exists() else "", model or "codex")

    return Eyes(look, f"codex:{model}")


def _without_mcp_servers(program: Program, folder: str) -> list[str]:
    """No switch turns them all off."""
    servers = program.value(["mcp", "list", "--json", *_BARE], folder)
    return [f"--config=mcp_servers.{server['name']}.enabled=false" for server in servers]
