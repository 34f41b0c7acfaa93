"""Keeps the figures cited in Markdown files current."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from dataclasses import dataclass

from exact_odds.citations.markers import CLOSING, Marker, markers_in
from exact_odds.errors import InputError, located
from exact_odds.inputs.files import Source, open_bytes, shown_name
from exact_odds.output.files import whole_file

Run = Callable[[list[str]], str]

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


def refresh(files: Iterable[Source], run: Run, *, check: bool) -> list[Citation]:
    """Run every marker; unless `check`, write the files once all of them have succeeded."""
    citations: list[Citation] = []
    rewritten = []
    for file in files:
        with open_bytes(file) as stream:
            content = stream.read()
        # Bytes that are not UTF-8 pass through untouched, and so do line ends and the mark.
        encoding = _UTF16_MARKS.get(content[:2], "utf-8")
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        try:
            text = content.decode(encoding, errors)
        except UnicodeError:
            raise InputError(f"{shown_name(file)} is not text. Save it as UTF-8.") from None
        pieces, end = [], 0
        for marker, citation in _cited(text, file, run):
            citations.append(citation)
            pieces += [text[end : marker.start], citation.current]
            end = marker.end
        fresh = "".join([*pieces, text[end:]]).encode(encoding, errors)
        if not check and (fresh != content or file == "-"):
            rewritten.append((file, fresh))
    for file, fresh in rewritten:
        with whole_file(file) as output:
            output.write(fresh)
    return citations


def _cited(text: str, file: Source, run: Run) -> Iterator[tuple[Marker, Citation]]:
    name = shown_name(file)
    line_end = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"
    for marker in markers_in(text, name):
        with located(f"{name}, line {marker.line}"), chdir(os.path.dirname(file) or "."):
            arguments = _arguments(marker.command)
            current = _fitted(run(arguments), arguments, marker.indent).replace("\n", line_end)
        command = f"baccarat-odds {marker.command}".strip()
        yield marker, Citation(name, marker.line, command, text[marker.start : marker.end], current)


def _arguments(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # for Windows paths
    try:
        return list(lexer)
    except ValueError:
        raise InputError("a quote in the marker is never closed. Close it.") from None


def _fitted(output: str, arguments: list[str], indent: str) -> str:
    """A figure stays in its sentence; more than a line stands apart, fenced unless Markdown."""
    output = output.rstrip("\n")
    if CLOSING.search(output):
        raise InputError("the output holds a closing marker. Add --format markdown.")
    if "\n" not in output:
        return output.replace("<", "&lt;")
    if "--format markdown" not in " ".join(arguments).lower().replace("=", " "):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", output))])
        output = f"{fence}\n{output}\n{fence}"
    lines = [(indent + line).rstrip() for line in ("", *output.split("\n"), "")]
    return "\n".join(["", *lines, indent])
