"""The built site, in a subfolder of a plain file server."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

from tests.helpers import ROOT

SITE = ROOT / "build" / "site"


class Host(NamedTuple):
    address: str
    asked: list  # each request's method and path


@contextmanager
def hosting(folder=SITE):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append((self.command, self.path))

        def end_headers(self):  # as GitHub Pages does
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        server.handle_error = lambda *_: None  # a page that closes cuts its downloads short
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Host(f"http://127.0.0.1:{server.server_port}/{folder.name}/", asked)
        finally:
            server.shutdown()
