from importlib import import_module

import click

from exact_odds.assumptions import read_option
from exact_odds.cli.options import option, takes
from exact_odds.errors import extra
from exact_odds.inputs.numbers import read_integer

_OWN = [
    option("--port", "N", "8000 by default; 0 picks a free one."),
    option("--host", "ADDRESS", "127.0.0.1 by default. Any other lets other machines in."),
    click.Option(["--no-browser"], is_flag=True, help="Only print the address."),
]


@takes(_OWN)
def command(port: str | None, host: str | None, no_browser: bool) -> None:
    """Open the calculator in a browser, and answer POST /api/COMMAND. Ctrl-C stops it.

    \b
      baccarat-odds serve
      curl -d '{"decks": 6}' http://127.0.0.1:8000/api/edges
    """
    number = read_option("port", port, lambda text: read_integer(text, 0, 65_535))
    with extra("page", "serve"):
        # By name: the command line and the page are two fronts, and share no code.
        server = import_module("exact_odds.web.server")
    server.serve(host or "127.0.0.1", 8000 if number is None else number, not no_browser)
