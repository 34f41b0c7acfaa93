import io
import os
from collections.abc import Iterable
from contextlib import redirect_stdout

import click

from exact_odds.citations import Citation, refresh
from exact_odds.cli.dispatch import invoke
from exact_odds.cli.options import takes
from exact_odds.inputs.files import Source


def run(arguments: list[str]) -> str:
    """What a marker's command prints."""
    captured = io.BytesIO()
    with redirect_stdout(io.TextIOWrapper(captured, "utf-8", newline="\n")) as stream:
        invoke(arguments, in_marker=True)
        stream.flush()
        return captured.getvalue().decode()


def cite(files: Source | Iterable[Source], *, check: bool = False) -> list[Citation]:
    """Refresh the citations in Markdown files, and list them. With `check`, write nothing.

    >>> with open("edge.md", "w") as page:
    ...     _ = page.write("It is <!-- baccarat-odds --value tie.rtp -->?<!-- /baccarat-odds -->")
    >>> cite("edge.md")[0].current
    '85.6404%'
    """
    return refresh([files] if isinstance(files, str | os.PathLike) else files, run, check=check)


_CHECK = click.Option(["--check"], is_flag=True, help="Change nothing; exit 1 if any is stale.")


@takes([click.Argument(["files"], nargs=-1, required=True), _CHECK])
def command(files: tuple[str, ...], check: bool) -> int:
    """Put each marker's current output between its two comments, in these Markdown files.

    \b
      <!-- baccarat-odds --value banker.house_edge -->1.0579%<!-- /baccarat-odds -->
    """
    citations = cite(files, check=check)
    stale = [citation for citation in citations if citation.stale]
    filtering = "-" in files and not check  # then standard output carries the document
    for citation in stale:
        texts = (citation.found, citation.current)
        change = "" if "\n" in "".join(texts) else ": {!r} -> {!r}".format(*texts)
        state = "stale" if check else "refreshed"
        click.echo(f"{citation.file}:{citation.line}: {state}{change}", err=filtering)
    summary = f"{len(stale)} of {len(citations)} citations {'stale' if check else 'refreshed'}."
    click.echo(summary + " Run cite without --check." * bool(check and stale), err=filtering)
    return int(check and bool(stale))
