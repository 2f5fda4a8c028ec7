"""fal's queue on the loopback, as its documentation describes it, for the real client to talk to."""

import base64
import io
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import trustme
from PIL import Image

KEY = "0a1b2c3d-test-key-id:secret-half-of-the-key"
NGINX_PAGE = b"<html><center><h1>502 Bad Gateway</h1></center><center>nginx</center></html>"


def encoded(pixels, kind="PNG"):
    data = io.BytesIO()
    Image.fromarray(pixels).save(data, kind)
    return data.getvalue()


def box_depth(width=256, height=192):
    """An empty room seen head-on, near bright."""
    across, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-0.8, 1.2, height))
    return (np.maximum(np.maximum(abs(across), abs(down)), 0.45) * 210).astype(np.uint8)


def sent_picture(uri):
    return Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2])))


class StandIn(ThreadingHTTPServer):
    """Set `fault` to make it fail in one way. `submissions` and `requests` hold what it was sent."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        authority = trustme.CA()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.folder = folder
        self.host = f"127.0.0.1:{self.server_port}"
        self.fault = None
        self.depth_file = lambda submission: encoded(box_depth())
        self.fill_file = lambda submission: encoded(255 - np.asarray(sent_picture(submission.image_url)))
        self.edited_file = lambda submission: encoded(np.asarray(sent_picture(submission.image_urls[0])))
        self.vision_reply = lambda submission: ""
        self.hold_until = 0  # jobs stay queued until this many have been submitted
        self.submissions, self.requests = [], []
        self.lock = threading.Lock()
        self.finished = threading.Event()

    def environment(self):
        """The client has a backup domain only for fal's own hosts, so with these set it has none.

        Were it ever to try another host, the proxy settings would bring that here too, and fail.
        """
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), f"http://{self.host}")
        proxies["NO_PROXY"] = "127.0.0.1"
        return {
            **proxies,
            **{name.lower(): value for name, value in proxies.items()},
            "FAL_RUN_HOST": self.host,
            "FAL_QUEUE_RUN_HOST": self.host,
            "FAL_HOME_DIR": str(self.folder),
            "SSL_CERT_FILE": str(self.folder / "ca.pem"),
            "FAL_KEY": KEY,
        }

    def count(self, method):
        return sum(request.method == method for request in self.requests)

    def handle_error(self, request, client_address):
        """A client that gives up is what these tests are about."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def parse_request(self):
        parsed = super().parse_request()
        if parsed:
            seen = SimpleNamespace(method=self.command, path=self.path, headers=self.headers)
            self.server.requests.append(seen)
        return parsed

    def reply(self, status, body, length=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        fal = self.server
        arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Key {KEY}" or fal.fault == "wrong key":
            return self.reply(401, {"detail": f"Cannot access application with {KEY}"})
        if fal.fault == "no balance":
            return self.reply(403, {"detail": "User is locked. Reason: Exhausted balance."})
        if fal.fault == "429" or (fal.fault == "429 once" and fal.count("POST") == 1):
            return self.reply(429, {"detail": "Too many requests"})
        if fal.fault == "502":
            return self.reply(502, NGINX_PAGE)
        if fal.fault == "silent":
            return fal.finished.wait()
        if fal.fault == "not json":
            return self.reply(200, b"<html>Sign in to this network</html>")
        with fal.lock:
            number = len(fal.submissions)
            fal.submissions.append(SimpleNamespace(endpoint=self.path[1:], headers=self.headers, **arguments))
        if fal.fault == "dropped":
            return None
        scheme = "http" if fal.fault == "plain http" else "https"
        url = f"{scheme}://{fal.host}{'/'.join(self.path.split('/')[:3])}/requests/{number}"
        urls = {"response_url": url, "status_url": f"{url}/status", "cancel_url": f"{url}/cancel"}
        return self.reply(200, {"request_id": str(number), **urls})

    def do_PUT(self):
        self.reply(202, {"status": "CANCELLATION_REQUESTED"})

    def do_GET(self):
        *_, parent, last = self.path.partition("?")[0].split("/")
        if last == "status":
            self.status()
        elif parent == "files":
            self.download(self.server.submissions[int(last)])
        else:
            self.result(int(last))

    def status(self):
        fal = self.server
        if fal.fault == "stuck" or len(fal.submissions) < fal.hold_until:
            return self.reply(202, {"status": "IN_QUEUE", "queue_position": 3})
        error = {"error": "CUDA out of memory"} if fal.fault == "job failed" else {}
        return self.reply(200, {"status": "COMPLETED", "logs": None, "metrics": {}, **error})

    def result(self, number):
        fal = self.server
        job = fal.submissions[number]
        if fal.fault == "422":
            fault = {"msg": "Failed to load the image", "type": "image_load_error", "input": job.image_url}
            return self.reply(422, {"detail": [fault]})
        if fal.fault == "503":
            return self.reply(503, {"detail": f"Runner lost for {KEY}", "error_type": "runner_disconnected"})
        if fal.fault == "no picture":
            return self.reply(200, {"text": "hello"})
        if job.endpoint == "openrouter/router/vision":
            if job.model.endswith("/unknown"):
                return self.reply(400, {"detail": f"{job.model} is not a valid model ID"})
            usage = {"prompt_tokens": 4000, "completion_tokens": 500, "cost": 0.0049}
            return self.reply(200, {"output": fal.vision_reply(job), "usage": usage})
        if job.endpoint.endswith(("/fill", "/edit")):
            return self.reply(200, {"images": [{"url": f"https://{fal.host}/files/{number}"}]})
        name = "depth_map" if job.endpoint.endswith("/midas") else "image"
        return self.reply(200, {name: {"url": f"https://{fal.host}/files/{number}"}})

    def download(self, job):
        makers = {"fill": self.server.fill_file, "edit": self.server.edited_file}
        make = makers.get(job.endpoint.rpartition("/")[2], self.server.depth_file)
        fault, data = self.server.fault, make(job)
        if fault == "cut off":
            return self.reply(200, data[: len(data) // 2], len(data))
        if fault == "expired":
            return self.reply(404, b"")
        bodies = {
            "half a file": data[: len(data) // 2],
            "error page": NGINX_PAGE,
            "flat": encoded(np.zeros((192, 256), np.uint8)),
        }
        if fault == "photo":
            data = base64.b64decode(job.image_url.partition(",")[2])
        return self.reply(200, bodies.get(fault, data))


@contextmanager
def serving(folder, monkeypatch):
    """Points this process's client, and that of any process it starts, at a new stand-in."""
    with StandIn(folder) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        import fal_client

        # The client reads its hosts once, on import.
        monkeypatch.setattr(fal_client.client, "QUEUE_URL_FORMAT", f"https://{server.host}/")
        monkeypatch.setattr(fal_client.client, "BASE_DELAY", 0.005)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()
