"""A host, as far as the tests need one: the SDK's own client, with the server on standard input."""

import base64
import io
import os
import re
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.paths import SCRIPTS
from tests.review.studio import answer_to
from tests.skill.eyes import true_answer

# CI names the command of an installed package here.
INSTALLED = os.environ.get("VALIDATE_LAYOUT_TEST_COMMAND")
COMMAND = [INSTALLED, "mcp"] if INSTALLED else [sys.executable, str(SCRIPTS / "mcp_server.py")]


@dataclass
class Reply:
    result: object

    @property
    def text(self):
        return "\n".join(part.text for part in self.result.content if part.type == "text")

    @property
    def pictures(self):
        found = (part.data for part in self.result.content if part.type == "image")
        return [Image.open(io.BytesIO(base64.b64decode(data))) for data in found]

    @property
    def packet(self):
        found = re.search(r"is needed: packet (\w+)", self.text)
        return found and found[1]

    @property
    def error(self):
        assert self.result.is_error, self.text
        return self.text

    def kept(self):
        """A true answer about the sample room, if its window is in both pictures."""
        return answer_to(f'"packet": "{self.packet}"')

    def window_gone(self):
        answer = true_answer(self.packet, *self.pictures)
        assert answer["shell"] == "different"
        return answer


class Host:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def __call__(self, tool, **arguments):
        result = self._portal.call(self.client.call_tool, tool, arguments)
        assert result.structured_content is None
        assert len(result.model_dump_json()) < 1_000_000
        reply = Reply(result)
        assert len(reply.text.encode()) + 1700 * len(reply.pictures) < 25_000
        return reply


@contextmanager
def connected(server):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Host(portal, client)


def started(*options, cwd=None):
    command, *words = [*COMMAND, *map(str, options)]
    return connected(StdioServerParameters(command=command, args=words, cwd=cwd, env=dict(os.environ)))
