"""A real server, in a process of its own."""

import json
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server(NamedTuple):
    address: str
    process: subprocess.Popen

    @property
    def port(self):
        return urlsplit(self.address).port

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=90)

    def send(self, method, path, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def post(self, command, request=None, headers=None):
        return self.send("POST", f"/api/{command}", json.dumps(request or {}), headers)


@contextmanager
def serving(*options, port=0, folder=None, before=""):
    """`before` is Python that runs first, in the server's process."""
    code = f"{before}\nfrom exact_odds.fronts.cli import main\nmain()"
    line = [sys.executable, "-c", code, "serve", "--no-browser", "--port", str(port), *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, cwd=folder, text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://"), process.stderr.read()
            yield Server(address, process)
        finally:
            process.terminate()
