"""Runs the web server for the page and the API, and keeps other web sites away from both."""

import gc
import json
import logging
import mimetypes
import os
import signal
import socket
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from exact_odds.errors import InputError, warn
from exact_odds.fronts.api import answer
from exact_odds.fronts.server.routes import Api
from exact_odds.wording import Phrase, quoted

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # so that an upgrade never meets an old script
}
# The API takes all of these methods, so that it can refuse a wrong one in JSON.
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ip_address(name).is_loopback)


def _means_every_address(name: str) -> bool:
    return _is_address(name) and ip_address(name).is_unspecified


class Guard:
    """Middleware that refuses a foreign Host or Origin, and adds security headers to answers.

    Another site can point a name of its own at this machine, so only known names are answered.
    """

    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app, self.host = app, host.lower()

    def _is_ours(self, authority: str) -> bool:
        try:
            parts = urlsplit(f"//{authority}")
        except ValueError:
            return False
        name = parts.hostname or ""
        if parts.netloc != authority or "@" in authority:
            return False
        if name == self.host or _is_loopback(name):
            return True
        may_be_this_machine = _is_address(name) or name == socket.gethostname().lower()
        return _means_every_address(self.host) and may_be_this_machine

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "this Host is not the server's. Use the address that it printed."
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
            return "this Origin is another site's. Use the server's own page, or send no Origin."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                if scope["path"] == "/icon.svg":  # or it is fetched again at each key press
                    MutableHeaders(scope=message)["Cache-Control"] = "max-age=86400"
            await send(message)

        app = self.app
        if scope["type"] == "http" and (objection := self._objection(Headers(scope=scope))):
            app = JSONResponse({"error": objection, "field": None}, 403)
        await app(scope, receive, send_guarded)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        cause = f"cannot listen on {quoted(host)}, port {port}: {reason}."
        fix = Phrase("Check {host}, or choose another {port}; 0 picks a free one.")
        raise InputError.phrased("{} {}", cause, fix) from None
    # asyncio sets this only on sockets of its own. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    def __init__(self, host: str, address: str, opens_browser: bool) -> None:
        self.api, self.address, self.opens_browser = Api(), address, opens_browser
        # Windows may say otherwise, and then a browser refuses the file.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        routes = [
            Route("/api/{command:path}", self.api.respond, methods=_METHODS),
            Mount("/", StaticFiles(directory=Path(__file__).parents[1] / "page", html=True)),
        ]
        app = Guard(Starlette(routes=routes), host)
        config = uvicorn.Config(
            app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=5
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        print(self.address, flush=True)
        if self.opens_browser:  # in a thread, since a browser in the terminal would not return
            Thread(target=webbrowser.open, args=[self.address], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.api.stop_all()
        await super().shutdown(sockets)


def serve(host: str, port: int, opens_browser: bool) -> None:
    listener = _listener(host, port)
    bound_to, port, *_ = listener.getsockname()
    if not _is_loopback(bound_to):
        risk = "{host:{}} lets other machines use this one, with no password or encryption."
        warn(Phrase(risk, host))
    name = "127.0.0.1" if host == "0.0.0.0" else "::1" if _means_every_address(host) else host
    address = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
    for cards in ("", "", "Kh 5d"):  # so that the first key press finds the catalog compiled
        answer("page/live", json.dumps({"cards": cards}).encode())
    gc.freeze()
    server = _Server(host, address, opens_browser)
    # asyncio races itself to collect a worker that is stopped, and warns when it loses.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))
    # A worker that is stopped cannot tidy up, so all its files go in one folder of ours.
    with suppress(KeyboardInterrupt), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["TMPDIR"] = folder
        server.run([listener])
