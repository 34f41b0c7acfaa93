"""Finds a document's citation markers, passing over those shown as examples in code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import rules_inline

from exact_odds.errors import InputError, located
from exact_odds.fronts.cli.citations.layout import PARSER, Passage, passages_of
from exact_odds.reading.files import extension
from exact_odds.wording import nearest, quoted

OPENING = re.compile(r"<!--\s*baccarat-odds(?![\w:.,-])((?:(?!<!--|-->).)*+)-->", re.S | re.I)
CLOSING = re.compile(r"<!--\s*/baccarat-odds\s*-->", re.I)

_WITHOUT_SUCH_COMMENTS = (".tex", ".ltx", ".rst", ".adoc", ".asciidoc", ".typ")
_ALL_HTML = (".html", ".htm", ".xhtml", ".xml", ".svg")

_COMMENT = r"<![-\u2013\u2014]"  # an editor may have turned the hyphens into a dash
_ELEMENT = (
    r"</?(div|table|details|section|article|aside|figure|[uod]l|blockquote|center|main|header"
    r"|footer|nav|body)[\s>]"
)
_TAG = re.compile(r"\s*</?[a-z]", re.I)
_IN_HTML = re.compile(f"{_COMMENT}|{_ELEMENT}", re.I)
_IN_PROSE = re.compile(rf"\\.|`|{_IN_HTML.pattern}", re.I)
_COMMENT_PARTS = re.compile(
    rf"{_COMMENT}+[\s$]*(?P<slash>[/\\]?) *"
    r"(?P<name>[a-z]+[-_ .\u2013]*[a-z]*)(?P<rest>[^>]{,200})",
    re.I,
)


class Marker(NamedTuple):
    line: int
    command: str
    start: int  # of the text between the opening and the closing marker
    end: int
    passage: Passage


def markers_in(text: str, name: str) -> Iterator[Marker]:
    # The parser knows one line end and no byte order mark. These changes move no offset.
    source = re.sub("^\ufeff", "\n", text.replace("\r\n", " \n").replace("\r", "\n"))
    line, counted, after_last = 1, int(text.startswith("\ufeff")), 0
    for start, passage, is_live in _comments_in(source, name):
        if start < after_last or not _is_meant_as_marker(text, start):
            continue
        line, counted = line + source.count("\n", counted, start), start
        with located(f"{name}, line {line}"):
            _check_place(name, is_live)
            opening, closing = _pair_at(text, start)
        breaks = r"[\r\n][\s>]*" if ">" in passage.indent else r"[\r\n]+"
        command = re.sub(breaks, " ", opening[1]).strip()
        yield Marker(line, command, opening.end(), closing.start(), passage)
        after_last = closing.end()


def _comments_in(source: str, name: str) -> Iterator[tuple[int, Passage, bool]]:
    """Each comment outside code spans and fences: its start, its passage, and whether it is live.

    One in an indented block is live only if that block is HTML, within an HTML element.
    """
    has_no_markdown = extension(name) in (*_ALL_HTML, *_WITHOUT_SUCH_COMMENTS)
    with located(name):
        passages = [Passage(0, len(source), "")] if has_no_markdown else passages_of(source)
    open_elements = 0
    for passage in passages:
        start = position = passage.start
        end = passage.end
        is_html = open_elements > 0 and bool(_TAG.match(source, start))
        is_live = is_html or not passage.is_indented_code
        spans = rules_inline.StateInline(source[start:end], PARSER, {}, [])
        notable = _IN_PROSE if is_live and not has_no_markdown else _IN_HTML
        while found := notable.search(source, position, end):
            position = found.end()
            if found[0] == "`":
                spans.pos = found.start() - start
                rules_inline.backtick(spans, silent=True)
                position = start + spans.pos
            elif found[0].startswith("<!"):
                yield found.start(), passage, is_live
            elif found[0].startswith("<") and is_live:
                open_elements = max(open_elements + (-1 if found[0][1] == "/" else 1), 0)


def _is_meant_as_marker(text: str, start: int) -> bool:
    """Whether a comment spells our name, or nearly, and is not just a sentence about it."""
    parts = _COMMENT_PARTS.match(text, start)
    if not parts or not nearest(parts["name"], ["baccarat-odds"], likeness=0.8):
        return False
    is_sentence = " " in parts["name"] or re.match(r"[:.,]|-\w", parts["rest"])
    return bool(parts["slash"] or re.search(r"--[a-z]|\w=", parts["rest"]) or not is_sentence)


def _check_place(name: str, is_live: bool) -> None:
    if extension(name) in _WITHOUT_SUCH_COMMENTS:
        raise InputError(
            f"a marker is an HTML comment, which a {extension(name)} file would print. Write the"
            " figure to a file of its own, with --value and --output, and include that."
        )
    if not is_live:
        raise InputError(
            "this marker is in an indented block, which could be an example or a figure. Fence it"
            " with ``` if it is an example, or else move it out of the block."
        )


def _pair_at(text: str, start: int) -> tuple[re.Match[str], re.Match[str]]:
    if CLOSING.match(text, start):
        raise InputError("this marker has no '<!-- baccarat-odds ... -->' to open it.")
    if not (opening := OPENING.match(text, start)):
        raise InputError(
            f"{quoted(text[start : start + 40].splitlines()[0])} is nearly a marker. Write"
            " '<!-- baccarat-odds ... -->' and '<!-- /baccarat-odds -->', or reword the comment."
        )
    closing = CLOSING.search(text, opening.end())
    # With a second opening first, refreshing would delete the prose between the two.
    if not closing or OPENING.search(text, opening.end(), closing.start()):
        raise InputError("the marker is never closed. Add <!-- /baccarat-odds -->.")
    return opening, closing
