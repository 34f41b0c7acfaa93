"""Keeps other sites away from the server, and anything foreign out of the page."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # so that an upgrade never meets an old script
}


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ip_address(name).is_loopback)


def is_everywhere(name: str) -> bool:
    return _is_address(name) and ip_address(name).is_unspecified


class Guard:
    """A site can point a name of its own at this machine, so only known names are answered."""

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
        if is_everywhere(self.host) and (_is_address(name) or name == socket.gethostname().lower()):
            return True
        return name == self.host or is_loopback(name)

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
            await send(message)

        app = self.app
        if scope["type"] == "http" and (objection := self._objection(Headers(scope=scope))):
            app = JSONResponse({"error": objection, "field": None}, 403)
        await app(scope, receive, send_guarded)
