"""Keeps the figures that documents cite current."""

import html
import io
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import click

from exact_odds.catalog import file_text
from exact_odds.document.files import whole_file
from exact_odds.errors import InputError, LimitError, located
from exact_odds.fronts.cli.commands import Program
from exact_odds.fronts.cli.figure_files import Language, commands_in, language_of
from exact_odds.fronts.cli.markers import CLOSING, OPENING, Marker, markers_in
from exact_odds.fronts.cli.vary import reads_standard_input
from exact_odds.options import Option, Options, Switch, as_list, switch, taking
from exact_odds.questions import PROGRAM, Question
from exact_odds.reading.files import Source, extension, open_bytes, shown_name
from exact_odds.wording import counted, quoted

MAX_BYTES = 5_000_000
MAX_COMMAND = 100_000  # characters
_OPTION = re.compile(r"([a-z][a-z-]*)=(?!=)(.*)", re.DOTALL)
_UTF16_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


@dataclass(frozen=True)
class Citation:
    """A marker or a named figure: what stood there, and what its command gives now."""

    file: str
    line: int
    command: str
    found: str
    current: str
    name: str = ""  # in a figure file, where it stands in place of the line

    @property
    def stale(self) -> bool:
        return self.found != self.current


def refresh(files: Iterable[Source], *, check: bool) -> tuple[list[Citation], int]:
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
        for marker, citation in _cited(text, file):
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


def refresh_figure_file(source: Source, output: Source, *, check: bool) -> list[Citation]:
    """Run each figure that `source` lists; unless `check`, bring `output` up to date."""
    language, name, text = language_of(output), shown_name(source), file_text(source)
    with located(name):
        commands = commands_in(text)
        language.check_names([*commands])
    figures = {}
    for figure, command in commands.items():
        with located(f"{name}, figure {quoted(figure)}"), chdir(os.path.dirname(source) or "."):
            figures[figure] = _one_line(command)
    fresh, kept = language.entries(figures), _entries_kept(output, language)
    if kept and not language.comment and kept.keys().isdisjoint(fresh):
        kept = None  # JSON has no notice, so only a figure in common shows that the file is ours
    if kept is None and not check:
        raise InputError.phrased(
            "{output}: {} holds text that cite did not write, which would be lost. Move that"
            " text to another file, or choose another name.",
            quoted(shown_name(output)),
        )
    if fresh != kept and not check:
        with whole_file(output) as stream:
            stream.write(language.file_text(fresh).encode())
    file, left, citations = shown_name(output), dict(kept or {}), []
    for (figure, current), (key, entry) in zip(figures.items(), fresh.items(), strict=True):
        old = left.pop(key, "")  # it is still escaped; if it is not, it counts as missing
        found = current if old == entry else "" if old == current else old
        citations.append(Citation(file, 0, f"{PROGRAM} {commands[figure]}", found, current, figure))
    return citations + [Citation(file, 0, "", old, "", key) for key, old in left.items()]


def _entries_kept(output: Source, language: Language) -> dict[str, str] | None:
    """Read the figures that `output` has now. None means that it holds something else."""
    if not os.path.exists(output):
        return {}
    with open(output, encoding="utf-8-sig", errors="replace") as stream:
        text = stream.read(MAX_BYTES)
    return language.entries_in(text) if text.strip() else {}


def _one_line(command: str) -> str:
    arguments = _arguments(command)
    if any(word.startswith("--format") for word in arguments):
        raise InputError("a figure is escaped to suit its file, so it takes no --format. Drop it.")
    lines = run(arguments).strip().splitlines()
    if len(lines) != 1:
        raise InputError(f"it prints {len(lines)} lines, and must print one. Add --value PATH.")
    return lines[0]


def _check_size(size: int, file: Source) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"{shown_name(file)}: a document with its figures may be up to {MAX_BYTES // 10**6} MB."
            " Check that this is the right file, or split it."
        )


def _cited(text: str, file: Source) -> Iterator[tuple[Marker, Citation]]:
    name, is_html = shown_name(file), extension(file) in (".html", ".htm")
    line_end = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"

    @cache
    def output_of(command: str, indent: str, fence: str) -> str:
        with chdir(os.path.dirname(file) or "."):
            output = _fitted_output(_arguments(command), indent, "" if is_html else fence)
        return output.replace("\n", line_end)

    for marker in markers_in(text, name):
        with located(f"{name}, line {marker.line}"):
            current = output_of(marker.command, marker.passage.indent, marker.passage.fence)
        command = f"baccarat-odds {marker.command}".strip()
        yield marker, Citation(name, marker.line, command, text[marker.start : marker.end], current)


def _arguments(command: str) -> list[str]:
    """Split a marker's command. Its `decks=6` becomes `--decks=6`, and `exact=true`, `--exact`."""
    if len(command) > MAX_COMMAND:
        raise LimitError(f"a marker may hold up to {MAX_COMMAND:,} characters. Shorten it.")
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # for Windows paths
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("a quote in the marker is never closed. Close it.") from None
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


def _fitted_output(arguments: list[str], indent: str, mark: str) -> str:
    """Fit a command's output into a document: one line stays inline, and several make a block."""
    output = run(arguments).rstrip("\n")
    if CLOSING.search(output):
        raise InputError("the output holds a closing marker. Add --format markdown.")
    if "\n" not in output:
        return output.replace("<", "&lt;")
    if not re.search("--format[ =](markdown|html)", " ".join(arguments).lower()):
        if not mark:  # the document is HTML
            return f"<pre>{html.escape(output)}</pre>"
        fence = mark * max([3, *(len(marks) + 1 for marks in re.findall(f"{mark}+", output))])
        output = f"{fence}\n{output}\n{fence}"
    lines = [(indent + line).rstrip() for line in ("", *output.split("\n"), "")]
    return "\n".join(["", *lines, indent])


class CiteOptions(Options):
    first = "files"
    files: Option[Source | Iterable[Source], list[Source]] = Option(
        "Files",
        "FILES...",
        "Documents with markers, or one .toml file that lists figures.",
        as_list,
        required=True,
        positional=True,
        repeatable=True,
    )
    output: Option[Source, Source | None] = Option(
        "Output", "FILE", "The figure file: .tex, .rst, .adoc, .json or .yml.", local=True
    )
    check: Switch = switch("Check", "Change nothing; exit 1 if any is stale.")


def _refreshed(options: CiteOptions) -> tuple[list[Citation], int]:
    """Refresh the documents or the figure file. Also count the markers that are examples."""
    files, output = options.files, options.output
    lists_figures = any(extension(file) == ".toml" for file in files)
    if not lists_figures and output is None:
        return refresh(files, check=options.check)
    if not lists_figures or output is None or files[1:]:
        raise InputError.phrased(
            "a figure file takes one .toml list and {output}, as in figures.toml"
            " {output:figures.tex}. Documents with markers take neither."
        )
    return refresh_figure_file(files[0], output, check=options.check), 0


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
    if reads_standard_input([*values.values()]):
        used.append("standard input")
    if used:
        raise InputError(f"a marker only prints, so it cannot use {used[0]}. Take that out.")


@taking(CiteOptions)
def cite(options: CiteOptions) -> list[Citation]:
    """Refresh the markers in documents, or the figure file `output`, and list the citations.

    With `check`, nothing is written.

    >>> with open("edge.md", "w") as page:
    ...     _ = page.write("It is <!-- baccarat-odds --value tie.rtp -->?<!-- /baccarat-odds -->")
    >>> cite("edge.md")[0].current
    '85.6404%'
    """
    citations, _ = _refreshed(options)
    return citations


@taking(CiteOptions)
def _cite(options: CiteOptions) -> int:
    citations, examples = _refreshed(options)
    stale, check = [citation for citation in citations if citation.stale], options.check
    state = "stale" if check else "refreshed"
    filtering = "-" in options.files and not check  # then standard output carries the document
    for citation in stale:
        old, new = citation.found, citation.current
        change = "" if "\n" in old + new else f": {old!r} -> {new!r}"
        place = f"{citation.file}:{citation.name or citation.line}"
        click.echo(f"{place}: {state}{change}", err=filtering)
    summary = f"{len(stale)} of {len(citations)} citations {state}."
    if examples:
        summary += f" Left {counted(examples, 'marker')} in code alone, as examples."
    if check and stale:
        summary += " Run cite without --check."
    click.echo(summary, err=filtering)
    return int(check and bool(stale))


QUESTION = Question(
    "cite",
    _cite,
    help="Each marker's output goes between its two comments:"
    " <!-- baccarat-odds --value banker.house_edge -->1.0579%<!-- /baccarat-odds -->",
    examples={
        "Are this document's figures current?": "README.md --check",
        "How do I get figures into LaTeX?": "figures.toml --output figures.tex",
    },
    shown_with=Options,
    served=False,
)
