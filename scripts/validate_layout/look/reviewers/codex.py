"""`codex`: OpenAI's Codex, with the user's login. It runs in a folder that holds the packet alone."""

import json
import tempfile
from pathlib import Path
from typing import Any

from validate_layout.common.paid_calls import PaidCalls
from validate_layout.look.reviewers.eyes import Eyes, Reply
from validate_layout.look.reviewers.program import Program

_WORDS = ["exec", "--skip-git-repo-check", "--ephemeral", "-s", "read-only", "--disable", "shell_tool"]


def codex_eyes(model: str, calls: PaidCalls) -> Eyes:
    program = Program("codex", calls)

    def look(pictures: list[bytes], prompt: str, schema: dict[str, Any]) -> Reply:
        with calls.paying("codex"), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            form, answer = Path(folder, "schema.json"), Path(folder, "answer.json")
            form.write_text(json.dumps(schema), "utf-8")
            words = [*_WORDS, "-C", folder, "--output-schema", str(form), "-o", str(answer)]
            for number, picture in enumerate(pictures, 1):
                path = Path(folder, f"{number}.jpg")
                path.write_bytes(picture)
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
