"""Serves the API over HTTP. Each job has a time limit, and runs where it holds up no other."""

import json
import os
import signal
from contextlib import nullcontext
from threading import Event, Thread

import anyio
from anyio import to_process, to_thread
from anyio.abc import TaskGroup
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from exact_odds.errors import InputError, LimitError
from exact_odds.fronts.api import Answer, answer, no_such_route, question_for, refusal, uploaded
from exact_odds.fronts.calls import log_keyword, openapi
from exact_odds.reading.files import Inline

MAX_REQUEST_BYTES = 10**6
MAX_LOG_BYTES = 10**8
MAX_SECONDS = 60
WORKERS = 4
_LARGE_LOG_BYTES = 10**7
_SECONDS_ONCE_ABANDONED = 1.5  # lets a quick job finish, since a stopped worker must be replaced
_MOST_WARNINGS, _WARNING_LENGTH = 5, 800  # clients refuse long headers
# These price only the catalog, so they are quick, and one warm process serves every key press.
_QUICK = ("page/live", "page/cards", "page/catalog", "page/amount")


class Api:
    def __init__(self) -> None:
        self.workers, self.in_process = anyio.CapacityLimiter(WORKERS), anyio.CapacityLimiter(1)
        self.large_logs = anyio.CapacityLimiter(1)  # the others wait unread, so they take no memory
        self.running: set[anyio.CancelScope] = set()

    def stop_all(self) -> None:
        for scope in self.running:
            scope.cancel()

    async def respond(self, request: Request) -> Response:
        reply, deadline = None, anyio.current_time() + MAX_SECONDS
        async with anyio.create_task_group() as tasks:
            tasks.cancel_scope.deadline = deadline
            self.running.add(tasks.cancel_scope)
            try:
                reply = await self._answer(request, tasks)
            finally:
                self.running.remove(tasks.cancel_scope)
                tasks.cancel_scope.cancel()
        if reply is None and anyio.current_time() >= deadline:
            reply = refusal(
                f"this took over the limit of {MAX_SECONDS} seconds, any wait included."
                " Ask for less, or use the command line."
            )
        return _response(reply or refusal("the server is stopping. Start it again.", 503))

    async def _answer(self, request: Request, tasks: TaskGroup) -> Answer:
        command = request.path_params["command"]
        if command == "openapi.json":
            described = await to_thread.run_sync(openapi)
            return Answer(200, json.dumps(described).encode())
        # In a thread, since to find a question is to import it.
        if not (question := await to_thread.run_sync(question_for, command)):
            return await to_thread.run_sync(no_such_route, command)
        if request.method != "POST":
            return refusal("the API takes POST, with a JSON object. Send one like {}.", 405)
        may_be_a_log = bool(log_keyword(question))
        size = int(request.headers.get("content-length", MAX_LOG_BYTES))
        is_large = may_be_a_log and _LARGE_LOG_BYTES < size <= MAX_LOG_BYTES
        async with self.large_logs if is_large else nullcontext():
            try:
                body, upload = await _content(request, may_be_a_log=may_be_a_log)
            except (InputError, LimitError) as error:
                return refusal(str(error), 413 if isinstance(error, LimitError) else 400)
            except ClientDisconnect:
                return refusal("the request was cut short. Send it again.")
            tasks.start_soon(_stop_if_abandoned, request, tasks.cancel_scope)
            return await self._worked_out(command, body, upload)

    async def _worked_out(self, route: str, body: bytes, upload: Inline | None) -> Answer:
        if route in _QUICK:
            return await to_thread.run_sync(answer, route, body, upload, limiter=self.in_process)
        try:
            return await to_process.run_sync(
                _in_a_worker, route, body, upload, cancellable=True, limiter=self.workers
            )
        except anyio.BrokenWorkerProcess:
            return refusal("the job was stopped, perhaps for lack of memory. Ask for less.", 500)


def _in_a_worker(route: str, body: bytes, upload: Inline | None) -> Answer:
    """Answer in a worker process, which exits if the server dies or the time limit passes.

    An idle worker ends when the server's pipe closes. A busy one would not notice, so it checks.
    """
    server, done, alarm = os.getppid(), Event(), getattr(signal, "alarm", int)

    def watch() -> None:
        while not done.wait(1):
            if os.getppid() != server:
                os._exit(1)

    Thread(target=watch, daemon=True).start()
    alarm(MAX_SECONDS + 1)
    try:
        return answer(route, body, upload)
    finally:
        alarm(0)
        done.set()


async def _stop_if_abandoned(request: Request, scope: anyio.CancelScope) -> None:
    await request.receive()  # the body is read, so this can only be the client leaving
    await anyio.sleep(_SECONDS_ONCE_ABANDONED)
    scope.cancel()


def _response(reply: Answer) -> Response:
    headers = {"Allow": "POST"} if reply.status == 405 else {}
    if reply.file_name:
        headers["Content-Disposition"] = f'attachment; filename="{reply.file_name}"'
    if reply.warnings:
        short = [warning[:_WARNING_LENGTH] for warning in reply.warnings[:_MOST_WARNINGS]]
        headers["X-Warnings"] = json.dumps(short)
    return Response(reply.body, reply.status, headers, reply.media_type)


async def _content(request: Request, *, may_be_a_log: bool) -> tuple[bytes, Inline | None]:
    """Read a request as a JSON body and an uploaded log, which is None if there is none.

    If the request's body is itself a log, the JSON is made from the keywords in its query.
    """
    most, body = MAX_LOG_BYTES if may_be_a_log else MAX_REQUEST_BYTES, bytearray()
    too_large = f"the request is over the limit of {most:,} bytes. Use the command line."
    if int(request.headers.get("content-length", 0)) > most:
        raise LimitError(too_large)
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise LimitError(too_large)
    kind, query = request.headers.get("content-type", "").lower(), request.query_params
    if kind.startswith("multipart/"):
        raise InputError("forms are not read. Send JSON, or a log as application/octet-stream.")
    is_json = not kind or kind.startswith(("application/json", "application/x-www-form"))
    if may_be_a_log and not is_json:
        return uploaded(request.url.query, bytes(body))
    if query:
        raise InputError("the query is only for a log's upload. Put keywords in the JSON object.")
    return bytes(body), None
