"""One session of the real Claude Code, with a scripted model that follows the skill as it was loaded.

test_plugin.py runs this in a network namespace of its own. It prints what happened, as JSON.
"""

import fcntl
import json
import os
import re
import socket
import struct
import subprocess
import sys
import uuid

from tests.paths import REPOSITORY
from tests.review import studio
from tests.reviewers.stand_in import serving, strings_in

PROJECT = "Smith flat"
REASON = 'The client\'s $5,000 `window` {as drawn, "bay"} is only in [A].'
REVIEWER_SAYS = "You compare pictures of rooms."
# All that the user has approved, beside edits: no reading outside their folder, and no other command.
APPROVED = ["Bash(cp *)", "Bash(python3 *)"]


def use(tool, **arguments):
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": tool, "input": arguments}


def tool_results(request):
    blocks = (block for message in request.body["messages"] for block in message["content"])
    return [block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]


def last_output(request):
    return "\n".join(strings_in(tool_results(request)[-1]["content"]))


def turn_of(request):
    return sum(message["role"] == "assistant" for message in request.body["messages"])


def packets_in(request):
    return list(dict.fromkeys(re.findall(r"(?m)^/.*/packets/\w+$", request.text)))


def agent(request):
    def from_skill(pattern):
        command = re.search(rf'python3 "[^"\n]+/{pattern}', request.text)[0]
        return command.replace("PROJECT", PROJECT)

    match turn_of(request):
        case 0:
            return [use("Bash", command=f"cp new/japandi.png new/loft.png 'projects/{PROJECT}/renders/'")]
        case 1:
            return [use("Skill", skill="validate-layout:validate-layout")]
        case 2:
            return [use("Bash", command=from_skill(r"validate.py\" --project 'PROJECT'"))]
        case 3:
            return [use("Bash", command=from_skill(r"review.py\" packet --project 'PROJECT'"))]
        case 4:
            task, reviewer = last_output(request).partition("\n\n")[2], "validate-layout:blind-reviewer"
            return [
                use("Agent", description="Look", prompt=task, subagent_type=reviewer, run_in_background=False)
            ]
        case 5:
            replies = re.search(r"\[\s*\{.*\}\s*\]", last_output(request), re.DOTALL)[0]
            # In a file, since Claude Code lets no command with JSON in it run unless the user is asked.
            return [use("Write", file_path=f"{packets_in(request)[0]}/answer.json", content=replies)]
        case 6:
            return [use("Bash", command=from_skill(r"review.py\" record --project 'PROJECT'"))]
    return "Done."


def reviewer(request):
    if turn_of(request) == 0:
        names = ("prompt.md", "A.png", "B.png")
        return [use("Read", file_path=f"{folder}/{name}") for folder in packets_in(request) for name in names]
    prompts = re.findall(r'"packet": "\w+"', request.text)
    seen = {**studio.window_only_in("A"), "reason": REASON}
    return json.dumps([studio.answer_to(prompt, **seen) for prompt in prompts], indent=1)


def is_reviewers(request):
    return REVIEWER_SAYS in json.dumps(request.body.get("system"))


def main(claude):
    set_flags, up = 0x8914, 1  # a new namespace's loopback is down
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH14x", b"lo", up))
    with serving() as server:
        server.reply = lambda request: reviewer(request) if is_reviewers(request) else agent(request)
        words = [claude, "-p", "Render the lounge.", "--plugin-dir", REPOSITORY, "--output-format", "json"]
        done = subprocess.run(
            [*words, "--permission-mode", "acceptEdits", "--allowedTools", *APPROVED],
            env={**os.environ, **server.environment(), "CLAUDE_CODE_MAX_RETRIES": "0"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=500,
        )
    agents = [request for request in server.requests if not is_reviewers(request)]
    reviewers = [request for request in server.requests if is_reviewers(request)]
    session = {
        "ending": json.loads(done.stdout),
        "agent_saw": [request.text for request in agents],
        "outputs": [block["content"] for block in tool_results(agents[-1])],
        "reviewer": [
            {
                "saw": request.text,
                "tools": [tool["name"] for tool in request.body["tools"]],
                "pictures": len(request.pictures),
                "errors": [block for block in tool_results(request) if block.get("is_error")],
            }
            for request in reviewers
        ],
    }
    print(json.dumps(session))


if __name__ == "__main__":
    main(sys.argv[1])
