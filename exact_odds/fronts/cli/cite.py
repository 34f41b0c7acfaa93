"""Refreshes the figures cited in Markdown files."""

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from typing import Any

import click

from exact_odds.errors import InputError, OddsError
from exact_odds.fronts.cli.citations import Citation, refresh
from exact_odds.fronts.cli.dispatch import Line
from exact_odds.options import Option, switch
from exact_odds.questions import Question
from exact_odds.reading.files import Source
from exact_odds.wording import counted

TOPIC = "Check a game or a document"

_FILES: Option[Any] = Option(
    "files", "Files", "FILES...", "Markdown files.", required=True, positional=True, repeatable=True
)
_CHECK = switch("check", "Check", "Change nothing; exit 1 if any is stale.")


def run(arguments: list[str]) -> str:
    """What a marker's command prints."""
    captured, line = io.BytesIO(), Line(arguments)
    with redirect_stdout(io.TextIOWrapper(captured, "utf-8", newline="\n")) as stream:
        try:
            if (values := line.values()) is not None:
                _check_marker(line.question, values)
                line.answer(values)
        except OddsError as error:  # a marker is a command line, whoever asks for it
            raise type(error)(error.problem.worded(line.naming)) from None
        stream.flush()
        return captured.getvalue().decode()


def _check_marker(question: Question, values: Mapping[str, Any]) -> None:
    """Opening a document must not write files, reach other machines or wait for input."""
    used = [] if question.shown_with else [question.name]
    used += [each.flag for each in question.all_options if each.local and each.keyword in values]
    for value in values.values():
        texts = value if isinstance(value, tuple) else (value,)
        used += ["standard input" for text in texts if str(text).rpartition("=")[2].strip() == "-"]
    if used:
        raise InputError(f"a marker only prints, so it cannot use {used[0]}. Take that out.")


def cite(files: Source | Iterable[Source], *, check: bool = False) -> list[Citation]:
    """Refresh the citations in Markdown files, and list them. With `check`, write nothing.

    >>> with open("edge.md", "w") as page:
    ...     _ = page.write("It is <!-- baccarat-odds --value tie.rtp -->?<!-- /baccarat-odds -->")
    >>> cite("edge.md")[0].current
    '85.6404%'
    """
    several = [files] if isinstance(files, str | os.PathLike) else files
    citations, _ = refresh(several, run, check=check)
    return citations


def _cite(files: tuple[str, ...], check: bool = False) -> int:
    citations, examples = refresh(files, run, check=check)
    stale = [citation for citation in citations if citation.stale]
    filtering = "-" in files and not check  # then standard output carries the document
    for citation in stale:
        texts = (citation.found, citation.current)
        change = "" if "\n" in "".join(texts) else ": {!r} -> {!r}".format(*texts)
        state = "stale" if check else "refreshed"
        click.echo(f"{citation.file}:{citation.line}: {state}{change}", err=filtering)
    summary = f"{len(stale)} of {len(citations)} citations {'stale' if check else 'refreshed'}."
    if examples:
        summary += f" Left {counted(examples, 'marker')} in code alone, as examples."
    click.echo(
        f"{summary} Run cite without --check." if check and stale else summary, err=filtering
    )
    return int(check and bool(stale))


QUESTION = Question(
    "cite",
    _cite,
    [_FILES, _CHECK],
    help="Each marker's output goes between its two comments:"
    " <!-- baccarat-odds --value banker.house_edge -->1.0579%<!-- /baccarat-odds -->",
    examples=["README.md --check"],
    shown_with=(),
    served=False,
)
