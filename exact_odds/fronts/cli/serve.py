"""The calculator as a page, and as an HTTP API."""

from exact_odds.errors import extra
from exact_odds.options import Option, switch, whole
from exact_odds.questions import Question

TOPIC = "Use it in a browser"

_PORT = Option("port", "Port", "N", "8000 by default; 0 picks a free one.", whole(0, 65_535))
_HOST: Option[str] = Option(
    "host", "Host", "ADDRESS", "127.0.0.1 by default. Any other lets other machines in."
)
_NO_BROWSER = switch("no_browser", "No browser", "Only print the address.")


def _serve(port: str = "8000", host: str = "", no_browser: bool = False) -> None:
    number = _PORT.read(port)
    with extra("page", "serve"):
        from exact_odds.fronts.server.server import serve
    serve(host or "127.0.0.1", number, not no_browser)


QUESTION = Question(
    "serve",
    _serve,
    [_PORT, _HOST, _NO_BROWSER],
    help="It opens a browser, and answers POST /api/COMMAND until Ctrl-C.",
    examples=["--port 0 --no-browser"],
    shown_with=(),
    served=False,
)
