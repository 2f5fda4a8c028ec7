"""Takes the port, says where the app is, and runs it."""

import os
import socket
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlencode

import uvicorn

from validate_layout.app.server import create_app
from validate_layout.app.workshop import Workshop
from validate_layout.common import console
from validate_layout.common.errors import InputError

_SECONDS_TO_FINISH = 5


def serve(workshop: Workshop, token: str, host: str, port: int, *, opens_browser: bool) -> int:
    with _listening(host, port) as listener:
        bound, port = ip_address(listener.getsockname()[0]), listener.getsockname()[1]
        name = ("127.0.0.1" if bound.version == 4 else "::1") if bound.is_unspecified else str(bound)
        name = f"[{name}]" if ":" in name else name
        address = f"http://{name}:{port}/?{urlencode({'token': token})}"
        app = create_app(workshop, token, own_names=(host, str(bound)) if bound.is_loopback else None)
        # The access log would hold the token, and an error has had its one line.
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="critical",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        print(f"The app is at {address}", flush=True)
        console.tell(f"Its projects are in {console.printable(str(workshop.root.folder))}. Ctrl+C stops it.")
        if not bound.is_loopback:
            console.warn("other computers can reach it, and neither the token nor a picture is encrypted")
        if opens_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    if paid := workshop.account.summary():
        console.tell(paid)
    return console.EXIT_OK


def _listening(host: str, port: int) -> socket.socket:
    """Before the address is printed, so that whoever reads it can connect at once."""
    if not host.strip():  # it would mean every network
        raise InputError("--host is empty; is a shell variable not set?")
    if not 0 <= port < 1 << 16:
        raise InputError(f"--port is a number from 0 to 65535, not {port}")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        remedy = "If the app is not running already, give another --port or --host"
        raise InputError(f"can't listen on port {port} of {host} ({cause}). {remedy}") from None
