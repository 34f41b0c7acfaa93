"""The API over HTTP. Each answer is worked out where it holds up no other, in limited time."""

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
from exact_odds.fronts.calls import log_keyword
from exact_odds.fronts.server.openapi import description
from exact_odds.questions import Question
from exact_odds.reading.files import Inline

MAX_REQUEST_BYTES = 10**6
MAX_LOG_BYTES = 10**8
MAX_SECONDS = 60
WORKERS = 4
_LARGE_LOG_BYTES = 10**7
_SECONDS_ONCE_ABANDONED = 1.5  # to stop a worker costs a new one, so a quick job may finish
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
        found, deadline = None, anyio.current_time() + MAX_SECONDS
        async with anyio.create_task_group() as tasks:
            tasks.cancel_scope.deadline = deadline
            self.running.add(tasks.cancel_scope)
            try:
                found = await self._answer(request, tasks)
            finally:
                self.running.remove(tasks.cancel_scope)
                tasks.cancel_scope.cancel()
        if found is None and anyio.current_time() >= deadline:
            found = refusal(
                f"this took over the limit of {MAX_SECONDS} seconds, any wait included."
                " Ask for less, or use the command line."
            )
        return _response(found or refusal("the server is stopping. Start it again.", 503))

    async def _answer(self, request: Request, tasks: TaskGroup) -> Answer:
        command = request.path_params["command"]
        if command == "openapi.json":
            described = await to_thread.run_sync(description)
            return Answer(200, json.dumps(described).encode())
        # In a thread, since to find a question is to import it.
        if not (question := await to_thread.run_sync(question_for, command)):
            return await to_thread.run_sync(no_such_route, command)
        if request.method != "POST":
            return refusal("the API takes POST, with a JSON object. Send one like {}.", 405)
        size = int(request.headers.get("content-length", MAX_LOG_BYTES))
        is_large = log_keyword(question) and _LARGE_LOG_BYTES < size <= MAX_LOG_BYTES
        async with self.large_logs if is_large else nullcontext():
            return await self._worked_out(command, question, request, tasks)

    async def _worked_out(
        self, command: str, question: Question, request: Request, tasks: TaskGroup
    ) -> Answer:
        try:
            job = command, *await _content(request, may_be_a_log=bool(log_keyword(question)))
        except (InputError, LimitError) as error:
            return refusal(str(error), 413 if isinstance(error, LimitError) else 400)
        except ClientDisconnect:
            return refusal("the request was cut short. Send it again.")
        tasks.start_soon(_stop_if_abandoned, request, tasks.cancel_scope)
        if command in _QUICK:
            return await to_thread.run_sync(answer, *job, limiter=self.in_process)
        try:
            return await to_process.run_sync(
                _in_a_worker, *job, cancellable=True, limiter=self.workers
            )
        except anyio.BrokenWorkerProcess:
            return refusal("the job was stopped, perhaps for lack of memory. Ask for less.", 500)


def _in_a_worker(route: str, body: bytes, upload: Inline | None) -> Answer:
    """An idle worker ends with the server's pipe. A busy one must look, or hear an alarm."""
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


def _response(found: Answer) -> Response:
    headers = {"Allow": "POST"} if found.status == 405 else {}
    if found.file_name:
        headers["Content-Disposition"] = f'attachment; filename="{found.file_name}"'
    if found.warnings:
        short = [warning[:_WARNING_LENGTH] for warning in found.warnings[:_MOST_WARNINGS]]
        headers["X-Warnings"] = json.dumps(short)
    return Response(found.body, found.status, headers, found.media_type)


async def _content(request: Request, *, may_be_a_log: bool) -> tuple[bytes, Inline | None]:
    """The keywords as JSON, and any log that is the body itself, with its keywords in the query."""
    most, body = MAX_LOG_BYTES if may_be_a_log else MAX_REQUEST_BYTES, bytearray()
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
    if (
        not may_be_a_log
        or not kind
        or kind.startswith(("application/json", "application/x-www-form"))
    ):
        if query:
            raise InputError(
                "the query is only for a log's upload. Put keywords in the JSON object."
            )
        return bytes(body), None
    return uploaded(request.url.query, bytes(body))
