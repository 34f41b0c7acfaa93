"""The built site, in a subfolder of a plain file server, of one that redirects, or of nginx."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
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
def hosting(folder=SITE, awkward=False):
    """An awkward host redirects index.html, as Cloudflare Pages does, and knows no .wasm."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            if not (awkward and self.path.endswith("/index.html")):
                return super().send_head()
            self.send_response(308)
            self.send_header("Location", self.path.removesuffix("index.html"))
            self.end_headers()

        def guess_type(self, path):
            is_unknown = awkward and path.endswith(".wasm")
            return "application/octet-stream" if is_unknown else super().guess_type(path)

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


NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port}; root "{root}"; }}
}}"""


def nginx_path():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def under_nginx(folder):
    """With Debian's own table of types."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (settings := folder.parent / "nginx.conf").write_text(
        NGINX.format(port=port, root=folder.parent)
    )
    with subprocess.Popen(
        [nginx_path(), "-e", "stderr", "-p", folder.parent, "-c", settings]
    ) as nginx:
        try:
            while nginx.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield Host(f"http://127.0.0.1:{port}/{folder.name}/", [])
        finally:
            nginx.terminate()
