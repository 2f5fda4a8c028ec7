"""The APIs of Anthropic, OpenAI, OpenRouter and Google on the loopback, for their real clients to talk to."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-made-up-0a1b2c3d4e5f"
TOKENS_IN, TOKENS_OUT = 4000, 500
REFUSAL = object()


@dataclass
class Request:
    path: str
    headers: object
    body: dict

    @property
    def text(self):
        """Every string in it, a line each."""
        return "\n".join(strings_in(self.body))

    @property
    def pictures(self):
        """As base64, which for a JPEG always starts alike. Google's client uses the URL-safe alphabet."""
        return re.findall(r"[/_]9j[/_][\w+/=-]{200,}", self.text)


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class StandIn(ThreadingHTTPServer):
    """`reply(request)` gives a text, REFUSAL, an HTTP status, "dropped" or "silent".

    For Anthropic it may also give a list of content blocks. A status with a body is sent as it is.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.reply = lambda request: ""
        self.requests = []
        self.finished = threading.Event()

    def environment(self):
        """Were a client to try another host, the proxy settings would bring that here too, and fail."""
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), self.address)
        proxies["NO_PROXY"] = "127.0.0.1"
        return {
            **proxies,
            **{name.lower(): value for name, value in proxies.items()},
            **{f"{name}_API_KEY": KEY for name in ("ANTHROPIC", "OPENAI", "OPENROUTER", "GOOGLE")},
            **{f"{name}_BASE_URL": self.address for name in ("ANTHROPIC", "GOOGLE_GEMINI")},
            **{f"{name}_BASE_URL": f"{self.address}/v1" for name in ("OPENAI", "OPENROUTER")},
        }

    def handle_error(self, request, client_address):
        """A client that gives up is no fault here."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request, route = Request(self.path, self.headers, body), self.path.partition("?")[0]
        api = next((api for end, api in APIS.items() if route.endswith(end)), None)
        if api is None:
            return self.send_error(404)
        self.server.requests.append(request)
        reply = self.server.reply(request) if KEY in str(self.headers) else 401
        if reply == "silent":
            return self.server.finished.wait()
        if reply == "dropped":
            return None
        if isinstance(reply, tuple):
            return self.send(*reply)
        if isinstance(reply, int):
            return self.send(*failure(reply, is_google=api is google))
        return self.send(200, api(reply, body))

    def send(self, status, content):
        """A list is a stream of events."""
        is_stream = isinstance(content, list)
        events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in content)
        data = ("".join(events) if is_stream else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def failure(status, is_google):
    """Each echoes the key, as some servers do."""
    if is_google and status == 401:
        reason = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
        error = {"message": "API key not valid.", "status": "INVALID_ARGUMENT", "details": [reason]}
        return 400, {"error": {"code": 400, **error}}
    kind = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}.get(status, "error")
    return status, {"type": "error", "error": {"type": kind, "code": status, "message": f"{kind} for {KEY}"}}


def anthropic(reply, body):
    blocks = (
        [] if reply is REFUSAL else [{"type": "text", "text": reply}] if isinstance(reply, str) else reply
    )
    stop = "refusal" if reply is REFUSAL else "end_turn" if isinstance(reply, str) else "tool_use"
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    message = {"id": f"msg_{len(str(body))}", "type": "message", "role": "assistant", "model": body["model"]}
    if not body.get("stream"):
        return {**message, "content": blocks, "stop_reason": stop, "usage": usage}
    events = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    return [*events, ending, {"type": "message_stop"}]


def openai_responses(reply, body):
    part = {"type": "output_text", "text": reply, "annotations": []}
    part = {"type": "refusal", "refusal": "I can't help."} if reply is REFUSAL else part
    item = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    response = {"id": "resp_1", "object": "response", "created_at": 1798000000, "model": body["model"]}
    response |= {"status": "completed", "output": [item], "usage": usage}
    if not body.get("stream"):
        return response
    return [
        {"type": "response.created", "response": {**response, "output": []}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def openai_chat(reply, body):
    said = {"content": None, "refusal": "I can't help."} if reply is REFUSAL else {"content": reply}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **said}}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": 4500}
    completion = {"id": "1", "object": "chat.completion", "created": 1798000000, "model": body["model"]}
    if "provider" in body:  # OpenRouter's
        completion["provider"], usage["cost"] = "Google", 0.0123
    return {**completion, "choices": [choice], "usage": usage}


def google(reply, body):
    candidate = {"content": {"role": "model", "parts": [{"text": reply}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
    return {
        "candidates": [{"finishReason": "SAFETY"} if reply is REFUSAL else candidate],
        "usageMetadata": usage,
    }


APIS = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":generateContent": google,
}


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()
