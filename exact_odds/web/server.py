"""HTTP: the page's files, and the API's answers, each worked out where it can hold up no other."""

import gc
import json
import mimetypes
import re
import socket
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import anyio
import uvicorn
from anyio import to_process, to_thread
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from exact_odds.errors import InputError, LimitError, quoted, suggestion, warn
from exact_odds.inputs.inline import Inline
from exact_odds.web.api import COMMANDS, SCREENS, Answer, answer, refusal
from exact_odds.web.guards import Guard, is_everywhere, is_loopback

MAX_REQUEST_BYTES = 10**6
MAX_LOG_BYTES = 10**8
MAX_SECONDS = 60
WORKERS = 4
_SECONDS_ONCE_ABANDONED = 1.5  # to stop a worker costs a new one, so a quick job may finish
_MOST_IN_A_HEADER = 4_000
# These price only the catalog, so they are quick, and one warm process serves every key press.
_QUICK = ("page/live", "page/catalog")
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


class _Api:
    def __init__(self) -> None:
        self.workers, self.in_process = anyio.CapacityLimiter(WORKERS), anyio.CapacityLimiter(1)

    async def respond(self, request: Request) -> Response:
        found = await self._answer(request)
        headers = {"Allow": "POST"} if found.status == 405 else {}
        if found.file_name:
            headers["Content-Disposition"] = f'attachment; filename="{found.file_name}"'
        if found.warnings:
            short = [warning[: _MOST_IN_A_HEADER // 5] for warning in found.warnings[:5]]
            headers["X-Warnings"] = json.dumps(short)
        return Response(found.body, found.status, headers, found.media_type)

    async def _answer(self, request: Request) -> Answer:
        command = request.path_params["command"]
        if command not in COMMANDS and command not in SCREENS:
            return refusal(f"there is no {quoted(command)}. {suggestion(command, COMMANDS)}", 404)
        if request.method != "POST":
            return refusal("the API takes POST, with a JSON object. Send one like {}.", 405)
        try:
            job = command, *await _content(request, takes_log=command.endswith("audit"))
        except (InputError, LimitError) as error:
            return refusal(str(error), 413 if isinstance(error, LimitError) else 400)
        except ClientDisconnect:
            return refusal("the request was cut short. Send it again.")
        if command in _QUICK:
            return await _in_time(
                request, lambda: to_thread.run_sync(answer, *job, limiter=self.in_process)
            )
        return await _in_time(
            request,
            lambda: to_process.run_sync(answer, *job, cancellable=True, limiter=self.workers),
        )


async def _in_time(request: Request, work: Callable[[], Awaitable[Answer]]) -> Answer:
    found = refusal(
        f"this took over the limit of {MAX_SECONDS} seconds, any wait included."
        " Ask for less, or use the command line."
    )

    async def stop_if_abandoned(scope: anyio.CancelScope) -> None:
        await request.receive()  # the body is read, so this can only be the client leaving
        await anyio.sleep(_SECONDS_ONCE_ABANDONED)
        scope.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.cancel_scope.deadline = anyio.current_time() + MAX_SECONDS
        tasks.start_soon(stop_if_abandoned, tasks.cancel_scope)
        try:
            found = await work()
        except anyio.BrokenWorkerProcess:
            found = refusal("the job was stopped, perhaps for lack of memory. Ask for less.", 500)
        tasks.cancel_scope.cancel()
    return found


async def _content(request: Request, *, takes_log: bool) -> tuple[bytes, Inline | None]:
    """The keywords as JSON, and any log that is the body itself, with its keywords in the query."""
    most, body = MAX_LOG_BYTES if takes_log else MAX_REQUEST_BYTES, bytearray()
    too_large = LimitError(
        f"the request is over the limit of {most:,} bytes. Use the command line."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    kind, query = request.headers.get("content-type", "").lower(), request.query_params
    if kind.startswith("multipart/"):
        raise InputError("forms are not read. Send JSON, or a log as application/octet-stream.")
    if not takes_log or not kind or kind.startswith(("application/json", "application/x-www-form")):
        if query:
            raise InputError(
                "the query is only for a log's upload. Put keywords in the JSON object."
            )
        return bytes(body), None
    keywords: dict[str, object] = {
        key: values if (values := query.getlist(key))[1:] else values[0] for key in query
    }
    if "strict" in keywords:
        keywords["strict"] = {"true": True, "false": False}.get(query["strict"], query["strict"])
    name = re.sub(r"[/\\]|^-$", "_", str(keywords.pop("name", ""))) or "the log"
    return json.dumps(keywords).encode(), Inline(name, bytes(body))


def application(host: str) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, which stops modules
    routes = [
        Route("/api/{command:path}", _Api().respond, methods=_METHODS),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
    ]
    return Guard(Starlette(routes=routes), host)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {quoted(host)}, port {port}: {reason}. Check --host, or choose"
            " another --port; 0 picks a free one."
        ) from None
    # asyncio sets this only on sockets of its own. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_ready()


def serve(host: str, port: int, opens_browser: bool) -> None:
    listener = _listener(host, port)
    if not is_loopback(listener.getsockname()[0]):
        warn(f"--host {host} lets other machines use this one, with no password or encryption.")
    name = "127.0.0.1" if host == "0.0.0.0" else "::1" if is_everywhere(host) else host
    address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"

    def announce() -> None:
        print(address, flush=True)
        if opens_browser:  # in a thread, since a browser in the terminal would not return
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    for cards in ("", "", "Kh 5d"):  # so that the first key press finds the catalog compiled
        answer("page/live", json.dumps({"cards": cards}).encode())
    gc.freeze()
    config = uvicorn.Config(
        application(host), log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    server = _Server(config)
    server.on_ready = announce
    with suppress(KeyboardInterrupt):
        server.run([listener])
