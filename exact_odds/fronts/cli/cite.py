"""Keeps the figures that documents cite current."""

import io
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import click

from exact_odds.document.files import whole_file
from exact_odds.errors import InputError, LimitError, located
from exact_odds.fronts.cli.commands import Program
from exact_odds.fronts.cli.markers import CLOSING, OPENING, Marker, markers_in
from exact_odds.options import Option, Options, Switch, switch, taking
from exact_odds.questions import PROGRAM, Question
from exact_odds.reading.files import Source, open_bytes, shown_name
from exact_odds.wording import counted

Run = Callable[[list[str]], str]

MAX_BYTES = 5_000_000
MAX_COMMAND = 100_000  # characters
_OPTION = re.compile(r"([a-z][a-z-]*)=(?!=)(.*)", re.DOTALL)
_UTF16_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


@dataclass(frozen=True)
class Citation:
    """A marker: what stood in it, and what its command gives now."""

    file: str
    line: int
    command: str
    found: str
    current: str

    @property
    def stale(self) -> bool:
        return self.found != self.current


def refresh(files: Iterable[Source], run: Run, *, check: bool) -> tuple[list[Citation], int]:
    """Run every marker; unless `check`, write the files once all of them have succeeded.

    Returns the citations, and how many markers were left alone as examples.
    """
    citations: list[Citation] = []
    rewritten, markers = [], 0
    for file in files:
        with open_bytes(file) as stream:
            content = stream.read(MAX_BYTES + 1)
        _check_size(len(content), file)
        # Bytes that are not UTF-8 pass through untouched, and so do line ends and the mark.
        encoding = _UTF16_MARKS.get(content[:2], "utf-8")
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        try:
            text = content.decode(encoding, errors)
        except UnicodeError:
            raise InputError(f"{shown_name(file)} is not text. Save it as UTF-8.") from None
        markers += len(OPENING.findall(text))
        pieces, end, size = [], 0, 0
        for marker, citation in _cited(text, file, run):
            citations.append(citation)
            pieces += [text[end : marker.start], citation.current]
            size += marker.start - end + len(citation.current)
            _check_size(size, file)  # before many long outputs fill the memory
            end = marker.end
        fresh = "".join([*pieces, text[end:]]).encode(encoding, errors)
        _check_size(len(fresh), file)
        if not check and (fresh != content or file == "-"):
            rewritten.append((file, fresh))
    for file, fresh in rewritten:
        with whole_file(file) as output:
            output.write(fresh)
    return citations, markers - len(citations)


def _check_size(size: int, file: Source) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"{shown_name(file)}: a document with its figures may be up to {MAX_BYTES // 10**6} MB."
            " Check that this is the right file, or split it."
        )


def _cited(text: str, file: Source, run: Run) -> Iterator[tuple[Marker, Citation]]:
    name = shown_name(file)
    line_end = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"

    @cache
    def output_of(command: str, indent: str, fence: str) -> str:
        with chdir(os.path.dirname(file) or "."):
            arguments = _with_dashes(_words(command))
            return _fitted(run(arguments), arguments, indent, fence).replace("\n", line_end)

    for marker in markers_in(text, name):
        with located(f"{name}, line {marker.line}"):
            current = output_of(marker.command, marker.passage.indent, marker.passage.fence)
        command = f"baccarat-odds {marker.command}".strip()
        yield marker, Citation(name, marker.line, command, text[marker.start : marker.end], current)


def _words(command: str) -> list[str]:
    if len(command) > MAX_COMMAND:
        raise LimitError(f"a marker may hold up to {MAX_COMMAND:,} characters. Shorten it.")
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # for Windows paths
    try:
        return list(lexer)
    except ValueError:
        raise InputError("a quote in the marker is never closed. Close it.") from None


def _with_dashes(words: list[str]) -> list[str]:
    """Rewrite a marker's `decks=6` as `--decks=6`, and its `exact=true` as `--exact`."""
    arguments = []
    for before, word in pairwise(["", *words]):
        option = _OPTION.fullmatch(word)
        is_value = before.startswith("-") and "=" not in before  # as in --bet k=f.toml
        if not option or is_value or os.path.isfile(word):
            arguments.append(word)
        elif option[2].lower() in ("true", "yes"):
            arguments.append(f"--{option[1]}")
        elif option[2].lower() not in ("false", "no"):
            arguments.append(f"--{word}")
    return arguments


def _fitted(output: str, arguments: list[str], indent: str, mark: str) -> str:
    """Fit output into a document: one line stays inline, and several make a block."""
    output = output.rstrip("\n")
    if CLOSING.search(output):
        raise InputError("the output holds a closing marker. Add --format markdown.")
    if "\n" not in output:
        return output.replace("<", "&lt;")
    if "--format markdown" not in " ".join(arguments).lower().replace("=", " "):
        fence = mark * max([3, *(len(run) + 1 for run in re.findall(f"{mark}+", output))])
        output = f"{fence}\n{output}\n{fence}"
    lines = [(indent + line).rstrip() for line in ("", *output.split("\n"), "")]
    return "\n".join(["", *lines, indent])


class CiteOptions(Options):
    first = "files"
    files: Option[Sequence[str], Sequence[str]] = Option(
        "Files", "FILES...", "Markdown files.", required=True, positional=True, repeatable=True
    )
    check: Switch = switch("Check", "Change nothing; exit 1 if any is stale.")


def run(arguments: list[str]) -> str:
    """Run a marker's command, and return what it prints."""
    captured, program = io.BytesIO(), Program()
    with redirect_stdout(io.TextIOWrapper(captured, "utf-8", newline="\n")) as stream:
        with suppress(click.exceptions.Exit):  # after --version
            program.invoke(program.make_context(PROGRAM, arguments, obj=_check_marker))
        stream.flush()
        return captured.getvalue().decode()


def _check_marker(question: Question, values: Mapping[str, Any]) -> None:
    """Refuse a marker that would write a file, reach another machine or wait for input."""
    used = [] if question.prints else [question.name]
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


@taking(CiteOptions)
def _cite(options: CiteOptions) -> int:
    files, check = options.files, options.check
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
    help="Each marker's output goes between its two comments:"
    " <!-- baccarat-odds --value banker.house_edge -->1.0579%<!-- /baccarat-odds -->",
    examples=["README.md --check"],
    shown_with=Options,
    served=False,
)
