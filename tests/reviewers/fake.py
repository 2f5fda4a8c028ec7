"""Stands in for `claude` or `codex`, by the name that it is saved under."""

import json
import os
import re
import sys
import time
from pathlib import Path

program, words, given, fault = Path(sys.argv[0]), sys.argv[1:], sys.stdin.read(), os.environ.get("FAKE")
usage = {"input_tokens": 4000, "output_tokens": 500}


def answer_to(prompt, pictures):
    with program.with_name("calls").open("a") as log:
        call = {"words": words, "pictures": pictures, "folder": str(Path.cwd()), "process": os.getpid()}
        call["keys"] = [name for name in os.environ if name.endswith("_API_KEY")]
        print(json.dumps(call), file=log)
    if fault == "hang":
        time.sleep(60)
    if fault == "too old":
        sys.exit("error: unknown option")
    packet = re.search(r'"packet": "(\w+)"', prompt)[1]
    return {**json.loads(program.with_name("answer").read_text()), "packet": packet}


def claude():
    *parts, text = json.loads(given)["message"]["content"]
    answer = answer_to(text["text"], [part.get("text", "jpeg") for part in parts])
    yield {"type": "system", "subtype": "init", "model": "claude-opus-5-6"}
    yield {"type": "assistant", "message": {"content": [{"type": "tool_use", "input": answer}]}}
    ending = {
        None: {"is_error": False, "structured_output": answer},
        "off schema": {"subtype": "error_max_turns"},
        "refusal": {"stop_reason": "refusal", "result": "API Error: safeguards flagged this message"},
        "logged out": {"result": "Not logged in"},
    }[fault]
    yield {"subtype": "success", "is_error": True, "usage": usage, "total_cost_usd": 0.026, **ending}


def codex():
    pictures = [path for flag, path in zip(words, words[1:], strict=False) if flag == "-i"]
    answer = answer_to(given, [Path(path).name for path in pictures if Path(path).exists()])
    if fault == "logged out":
        yield {"type": "turn.failed", "error": {"message": f"Unauthorized {os.environ['OPENAI_API_KEY']}"}}
        return
    Path(words[words.index("-o") + 1]).write_text("" if fault == "refusal" else json.dumps(answer))
    yield {"type": "turn.completed", "usage": usage}


if words[:2] == ["mcp", "list"]:
    print(json.dumps([{"name": "notes", "enabled": True}], indent=2))
    sys.exit()
for event in claude() if program.name == "claude" else codex():
    print(json.dumps(event))
