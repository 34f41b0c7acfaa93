"""The calculator as a page, and as an HTTP API."""

from exact_odds.errors import extra
from exact_odds.options import Option, Options, Switch, Words, switch, taking, whole
from exact_odds.questions import Question


class ServeOptions(Options):
    first = "port"
    port: Option[int | str, int] = Option(
        "Port", "N", "8000 by default; 0 picks a free one.", whole(0, 65_535), default=8_000
    )
    host: Words = Option(
        "Host", "ADDRESS", "127.0.0.1 by default. Any other lets other machines in."
    )
    no_browser: Switch = switch("No browser", "Only print the address.")


@taking(ServeOptions)
def _serve(options: ServeOptions) -> None:
    with extra("page", "serve"):
        from exact_odds.fronts.server import serve
    serve(options.host or "127.0.0.1", options.port, not options.no_browser)


QUESTION = Question(
    "serve",
    _serve,
    help="It opens a browser, and answers POST /api/COMMAND until Ctrl-C.",
    examples={"How do I serve the page on any free port?": "--port 0 --no-browser"},
    shown_with=Options,
    served=False,
)
