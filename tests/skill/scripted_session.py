"""One session of the real Claude Code, with a scripted model that follows the skill or the MCP server.

test_plugin.py runs this in a network namespace of its own. It prints what happened, as JSON.
"""

import fcntl
import io
import itertools
import json
import os
import re
import socket
import struct
import subprocess
import sys
from base64 import b64decode
from functools import partial
from pathlib import Path

from PIL import Image

from tests.paths import REPOSITORY, SCRIPTS
from tests.reviewers.stand_in import serving
from tests.skill.eyes import true_answer

PROJECT = "Smith flat"
REASON = 'The client\'s $5,000 `window` {as drawn, "bay"} is as [A] has it.'
RENDER_TASK = "Make two renders."
REVIEWER_SAYS = "You compare pictures of rooms."
# All that the user has approved, beside edits: no reading outside their folder, and no other command.
APPROVED = ["Bash(cp *)", "Bash(python3 *)", "mcp__validate-layout"]
_serial = itertools.count()


def use(tool, **arguments):
    return {"type": "tool_use", "id": f"toolu_{next(_serial):024}", "name": tool, "input": arguments}


def tool_results(request):
    blocks = (block for message in request.body["messages"] for block in message["content"])
    return [block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]


def texts_of(result):
    content = result["content"]
    return (
        content if isinstance(content, str) else "\n".join(part.get("text", "[picture]") for part in content)
    )


def last_output(request):
    return texts_of(tool_results(request)[-1])


def pictures_in(request):
    """In the order in which they were asked for, which is not that in which parallel calls end."""
    results = sorted(tool_results(request), key=lambda result: result["tool_use_id"])
    parts = (part for result in results for part in result["content"] if isinstance(part, dict))
    return [Image.open(io.BytesIO(b64decode(part["source"]["data"]))) for part in parts if "source" in part]


def turn_of(request):
    return sum(message["role"] == "assistant" for message in request.body["messages"])


def packets_in(request):
    return list(dict.fromkeys(re.findall(r"(?m)^/.*/packets/\w+$", request.text)))


def delegate(prompt, kind):
    return [use("Agent", description="Help", prompt=prompt, subagent_type=kind, run_in_background=False)]


def skill_user(request):
    def from_skill(pattern):
        command = re.search(rf'python3 "[^"\n]+/{pattern}', request.text)[0]
        return [use("Bash", command=command.replace("PROJECT", PROJECT))]

    match turn_of(request):
        case 0:
            return delegate(RENDER_TASK, "general-purpose")
        case 1:
            return [use("Skill", skill="validate-layout:validate-layout")]
        case 2:
            return from_skill(r"validate.py\" --project 'PROJECT' --packets")
        case 3:
            task = last_output(request).partition("nothing else:\n\n")[2]
            return delegate(task, "validate-layout:blind-reviewer")
        case 4:
            replies = re.search(r"\[\s*\{.*\}\s*\]", last_output(request), re.DOTALL)[0]
            # In a file, since Claude Code lets no command with JSON in it run unless the user is asked.
            return [use("Write", file_path=f"{packets_in(request)[0]}/answer.json", content=replies)]
        case 5:
            return from_skill(r"review.py\" record --project 'PROJECT'")
    return "Done."


def mcp_user(request):
    if turn_of(request) == 0:
        return [use("mcp__validate-layout__check_renders", project=PROJECT)]
    if packet := re.search(r"is needed: packet (\w+)", last_output(request)):
        answer = true_answer(packet[1], *pictures_in(request)[-2:])
        return [use("mcp__validate-layout__record_look", answer=answer)]
    return "Done."


def renderer(request):
    command = f"cp new/japandi.png new/loft.png 'projects/{PROJECT}/renders/'"
    return "Rendered." if turn_of(request) else [use("Bash", command=command)]


def reviewer(request):
    folders = packets_in(request)
    if turn_of(request) == 0:
        files = [f"{folder}/{name}.png" for folder in folders for name in "AB"]
        return [use("Read", file_path=file) for file in [f"{folders[0]}/prompt.md", *files]]
    shown = pictures_in(request)
    answers = map(true_answer, (Path(folder).name for folder in folders), shown[::2], shown[1::2])
    return json.dumps([{**answer, "reason": REASON} for answer in answers], indent=1)


def is_reviewers(request):
    return REVIEWER_SAYS in json.dumps(request.body.get("system"))


def is_renderers(request):
    return RENDER_TASK in json.dumps(request.body["messages"][0])


def main(claude, door):
    set_flags, up = 0x8914, 1  # a new namespace's loopback is down
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH14x", b"lo", up))
    agent, options = {"plugin": (skill_user, ["--plugin-dir", REPOSITORY]), "mcp": (mcp_user, [])}[door]

    def reply(request):
        return (reviewer if is_reviewers(request) else renderer if is_renderers(request) else agent)(request)

    with serving() as server:
        server.reply = reply
        environment = {**os.environ, **server.environment(), "CLAUDE_CODE_MAX_RETRIES": "0"}
        run = partial(
            subprocess.run, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, timeout=500
        )
        if door == "mcp":
            run(
                [claude, "mcp", "add", "validate-layout", "--", sys.executable, SCRIPTS / "mcp_server.py"],
                check=True,
            )
        words = [claude, "-p", "Render the lounge.", *options, "--output-format", "json"]
        done = run([*words, "--permission-mode", "acceptEdits", "--allowedTools", *APPROVED])
    agents = [request for request in server.requests if not (is_reviewers(request) or is_renderers(request))]
    reviewers = [request for request in server.requests if is_reviewers(request)]
    session = {
        "ending": json.loads(done.stdout),
        "tools": [tool["name"] for tool in agents[-1].body["tools"]],
        "agent_saw": [request.text for request in agents],
        "outputs": [texts_of(block) for block in tool_results(agents[-1])],
        "reviewer": [
            {
                "saw": request.text,
                "tools": [tool["name"] for tool in request.body["tools"]],
                "pictures": len(pictures_in(request)),
                "errors": [block for block in tool_results(request) if block.get("is_error")],
            }
            for request in reviewers
        ],
    }
    print(json.dumps(session))


if __name__ == "__main__":
    main(*sys.argv[1:])
